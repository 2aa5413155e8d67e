add_executable(harrow_cli main.cpp run_job.cpp transform.cpp)
harrow_own_target(harrow_cli)
target_link_libraries(harrow_cli PRIVATE harrow_files harrow_stream_command CLI11::CLI11)
target_compile_definitions(harrow_cli PRIVATE HARROW_VERSION="${PROJECT_VERSION}")
set_target_properties(harrow_cli PROPERTIES
  OUTPUT_NAME harrow RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" INSTALL_RPATH_USE_LINK_PATH ON)
# Parsing arguments gains nothing from optimisation, and CLI11 is slow to optimise.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
install(TARGETS harrow_cli)

target_sources(harrow_cli PRIVATE profile_command.cpp profile_recording.cpp)
target_link_libraries(harrow_cli PRIVATE Harrow::profile)
# The linker keeps the first copy of each template, and main.cpp's are not optimised. With those,
# code that works on std::string runs three times slower, so the library goes in before it.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_options(harrow_cli PRIVATE
    "LINKER:--whole-archive" "$<TARGET_FILE:harrow_profile>" "LINKER:--no-whole-archive")
endif()
