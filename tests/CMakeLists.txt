# A GoogleTest program: harrow_add_test(NAME SOURCES ... LIBRARIES ...).
function(harrow_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${test_SOURCES})
  harrow_own_target(${name})
  target_link_libraries(${name} PRIVATE ${test_LIBRARIES} GTest::gmock_main)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

