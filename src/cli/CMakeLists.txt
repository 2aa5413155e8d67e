file(GLOB sources CONFIGURE_DEPENDS regex/*.cpp profile/*.cpp)
add_executable(harrow_cli ${sources})
harrow_unit_per_folder(harrow_cli)
add_library(harrow_main STATIC main.cpp)
foreach(target harrow_cli harrow_main)
  harrow_own_target(${target})
  target_compile_definitions(${target} PRIVATE HARROW_VERSION="${PROJECT_VERSION}")
endforeach()
set_target_properties(harrow_cli PROPERTIES
  OUTPUT_NAME harrow RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS harrow_cli)

# Parsing arguments gains nothing from optimisation, and CLI11 is slow to optimise. But the linker
# keeps the first copy of each template, and unoptimised ones make std::string three times slower.
# So this library comes last.
target_compile_options(harrow_main PRIVATE -O0)
target_link_libraries(harrow_main PRIVATE harrow_files Harrow::profile harrow_stream_command CLI11::CLI11)
target_link_libraries(harrow_cli PRIVATE harrow_files Harrow::profile Harrow::regex harrow_main)
