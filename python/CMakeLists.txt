nanobind_add_module(harrow_python STABLE_ABI NB_STATIC NB_SUPPRESS_WARNINGS NOSTRIP bindings.cpp)
target_sources(harrow_python PRIVATE device_bindings.cpp fields_bindings.cpp)
harrow_own_target(harrow_python)
target_sources(harrow_python PRIVATE pattern_set_bindings.cpp prepared_bindings.cpp)
add_dependencies(harrow_python harrow_duckdb)
target_link_libraries(harrow_python PRIVATE Harrow::regex)
target_compile_definitions(harrow_python PRIVATE HARROW_VERSION="${PROJECT_VERSION}")
target_sources(harrow_python PRIVATE profile_bindings.cpp)
target_link_libraries(harrow_python PRIVATE Harrow::profile)

# The build folder holds an importable package: the extension beside links to the sources.
set(package "${PROJECT_BINARY_DIR}/site/harrow")
set_target_properties(harrow_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${package}")
file(MAKE_DIRECTORY "${package}/_hosts")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/harrow"
     harrow/*.py harrow/*.pyi harrow/py.typed)
foreach(source IN LISTS sources)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/harrow/${source}" "${package}/${source}" SYMBOLIC)
endforeach()
