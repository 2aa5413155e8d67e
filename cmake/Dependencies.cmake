# Each dependency comes from the system where it is installed, else from a pinned release.
include(FetchContent)

macro(harrow_fetch name repository tag)
  FetchContent_Declare(${name} GIT_REPOSITORY "https://github.com/${repository}.git"
                       GIT_TAG ${tag} GIT_SHALLOW ON ${ARGN})
  FetchContent_MakeAvailable(${name})
endmacro()

find_package(Threads REQUIRED)

if(HARROW_REGEX)
  find_package(hwy 1.0 CONFIG QUIET)
  if(NOT hwy_FOUND)
    foreach(part CONTRIB EXAMPLES TESTS)
      set(HWY_ENABLE_${part} OFF CACHE BOOL "")
    endforeach()
    harrow_fetch(highway google/highway 1.0.7)
    if(NOT TARGET hwy::hwy)
      add_library(hwy::hwy ALIAS hwy)
    endif()
  endif()
endif()

if(HARROW_PYTHON OR HARROW_CLI)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
endif()

if(HARROW_PYTHON)
  execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
                  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
  find_package(nanobind CONFIG REQUIRED)
endif()

# Not simdjson: Arrow's library exports the symbols of its own copy, of another version.
find_path(HARROW_RAPIDJSON_INCLUDE rapidjson/reader.h)
if(NOT HARROW_RAPIDJSON_INCLUDE)
  harrow_fetch(rapidjson Tencent/rapidjson v1.1.0 SOURCE_SUBDIR include)  # its headers only
  set(HARROW_RAPIDJSON_INCLUDE "${rapidjson_SOURCE_DIR}/include")
endif()

if(HARROW_CLI)
  find_package(CLI11 2.1 CONFIG QUIET)
  if(NOT CLI11_FOUND)
    harrow_fetch(cli11 CLIUtils/CLI11 v2.4.2)
  endif()
  find_package(fmt 8 CONFIG QUIET)
  if(NOT fmt_FOUND)
    harrow_fetch(fmt fmtlib/fmt 10.2.1)
  endif()
  # For metadata. The document model of RapidJSON 1.1.0 does not compile with clang 19.
  find_package(nlohmann_json 3.9 CONFIG QUIET)
  if(NOT nlohmann_json_FOUND)
    harrow_fetch(nlohmann_json nlohmann/json v3.11.3)
  endif()
  include(ArrowLibraries)
endif()

if(HARROW_TESTS)
  find_package(GTest CONFIG QUIET)
  if(NOT GTest_FOUND)
    set(INSTALL_GTEST OFF CACHE BOOL "")
    harrow_fetch(googletest google/googletest v1.14.0)
  endif()
endif()
