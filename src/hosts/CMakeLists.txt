# Only the names of the interface are exported. Harrow's threads and results may outlive a
# `dlclose`, so the code stays loaded.
function(harrow_host_library target)
  harrow_own_target(${target})
  target_link_libraries(${target} PRIVATE Harrow::regex)
  target_compile_definitions(${target} PRIVATE HARROW_VERSION="${PROJECT_VERSION}")
  # macOS keeps each library's names apart, and never unloads one that has thread-local variables.
  if(NOT APPLE)
    target_link_options(${target} PRIVATE
      "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,-z,nodelete")
  endif()
endfunction()

add_library(harrow_c SHARED c/harrow.cpp)
add_library(Harrow::c ALIAS harrow_c)
harrow_host_library(harrow_c)
set_target_properties(harrow_c PROPERTIES OUTPUT_NAME harrow SOVERSION 1)
target_include_directories(harrow_c PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")

if(HARROW_PYTHON)
  file(GLOB sources CONFIGURE_DEPENDS duckdb/*.cpp)
  add_library(harrow_duckdb MODULE ${sources})
  harrow_host_library(harrow_duckdb)
  harrow_unit_per_folder(harrow_duckdb)
  # The footer must stay last, so the file is never changed when it is installed.
  set_target_properties(harrow_duckdb PROPERTIES
    PREFIX "" OUTPUT_NAME harrow SUFFIX .duckdb_extension BUILD_RPATH "${HARROW_ORIGIN}/lib"
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/site/harrow")
  add_custom_command(TARGET harrow_duckdb POST_BUILD
    COMMAND Python::Interpreter "${PROJECT_SOURCE_DIR}/scripts/add_duckdb_footer.py"
            "$<TARGET_FILE:harrow_duckdb>" ${PROJECT_VERSION} ${CMAKE_SYSTEM_NAME} ${CMAKE_SYSTEM_PROCESSOR})
endif()
