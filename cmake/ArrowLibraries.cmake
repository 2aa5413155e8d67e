# Defines harrow_arrow: Arrow C++ and Parquet from the system, else from inside the pyarrow wheel.
add_library(harrow_arrow INTERFACE)

find_package(Parquet CONFIG QUIET)
if(Parquet_FOUND AND Parquet_VERSION VERSION_GREATER_EQUAL 21)
  target_link_libraries(harrow_arrow INTERFACE Parquet::parquet_shared)
  return()
endif()

set(HARROW_PYARROW_FOLDER "" CACHE PATH "The pyarrow package to link with, if not the Python's own")
set(pyarrow_folder "${HARROW_PYARROW_FOLDER}")
if(NOT pyarrow_folder)
  execute_process(COMMAND "${Python_EXECUTABLE}" -c "import pyarrow; print(pyarrow.__path__[0])"
                  OUTPUT_VARIABLE pyarrow_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
file(GLOB wheel_libraries CONFIGURE_DEPENDS
     "${pyarrow_folder}/libarrow.so.*" "${pyarrow_folder}/libparquet.so.*"
     "${pyarrow_folder}/libarrow.*.dylib" "${pyarrow_folder}/libparquet.*.dylib")
if(NOT wheel_libraries)
  message(FATAL_ERROR "The command line needs Arrow C++ with Parquet: install it, "
                      "or run '${Python_EXECUTABLE} -m pip install pyarrow'")
endif()
# Through a link, the compiler's command is the same wherever pyarrow lies, which ccache needs.
file(CREATE_LINK "${pyarrow_folder}/include" "${PROJECT_BINARY_DIR}/arrow_include" SYMBOLIC)
target_include_directories(harrow_arrow SYSTEM INTERFACE "${PROJECT_BINARY_DIR}/arrow_include")
target_link_libraries(harrow_arrow INTERFACE ${wheel_libraries})
list(APPEND CMAKE_INSTALL_RPATH "${pyarrow_folder}")
