# A GoogleTest program: harrow_add_test(NAME SOURCES ... LIBRARIES ...).
function(harrow_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${test_SOURCES})
  harrow_own_target(${name})
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  # Their own code is not worth the time that optimising it takes.
  target_compile_options(${name} PRIVATE "$<$<CONFIG:Release>:-O1>")
  target_link_libraries(${name} PRIVATE ${test_LIBRARIES} GTest::gmock_main)
  harrow_unit_per_folder(${name})
  add_test(NAME ${name} COMMAND ${name})
endfunction()

add_subdirectory(layout)
if(HARROW_CLI)
  add_subdirectory(fuzz)
  harrow_add_test(wide_csv_test LIBRARIES harrow_files SOURCES files/read/wide_csv_test.cpp)
endif()
if(TARGET harrow_stream)
  add_subdirectory(stream)
endif()
if(HARROW_REGEX)
  harrow_add_test(regex_test LIBRARIES Harrow::regex SOURCES
    base/buffer_test.cpp base/mutex_test.cpp base/thread_pool_test.cpp
    columns/arrow_stream_test.cpp columns/arrow_test.cpp
    fields/extractor_test.cpp fields/many_names_test.cpp
    regex/engines/buffer_edge_test.cpp regex/run/pattern_test.cpp regex/run/prepared_test.cpp
    regex/syntax/compiled_size_test.cpp)
  harrow_add_test(c_interface_test LIBRARIES Harrow::c SOURCES hosts/c_interface_test.cpp)
  harrow_add_test(threads_test LIBRARIES Harrow::regex
    SOURCES regex/run/threads_test.cpp regex/run/range_order_test.cpp)
endif()
if(HARROW_REGEX AND HARROW_SIMULATOR)
  target_sources(regex_test PRIVATE regex/cuda/costs_test.cpp regex/cuda/simulator_test.cpp)
endif()
