# Each dependency comes from the system where it is installed, else from a pinned release. The pins
# are the versions in Debian 13, from whose sources scripts/with-local-sources tests them.
include(FetchContent)

# `package` is Debian's name for what would spare the download.
macro(harrow_fetch name repository tag package)
  find_package(Git QUIET)
  if(NOT Git_FOUND)
    message(FATAL_ERROR "Harrow needs ${name}. Install it (Debian: ${package}), "
                        "or install git so that it can be downloaded.")
  endif()
  message(STATUS "Downloading ${name} ${tag}. To build without a network, install it (Debian: ${package}).")
  FetchContent_Declare(${name} GIT_REPOSITORY "https://github.com/${repository}.git"
                       GIT_TAG ${tag} GIT_SHALLOW ON GIT_SUBMODULES "" ${ARGN})
  FetchContent_MakeAvailable(${name})
endmacro()

# For a library of headers. Its `include` has no CMakeLists.txt, so nothing is configured.
macro(harrow_find_headers variable header name repository tag package)
  find_path(${variable} ${header})
  if(NOT ${variable})
    harrow_fetch(${name} ${repository} ${tag} ${package} SOURCE_SUBDIR include)
    set(${variable} "${${name}_SOURCE_DIR}/include")
  endif()
endmacro()

macro(harrow_switch_off)
  foreach(setting ${ARGN})
    set(${setting} OFF CACHE BOOL "")
  endforeach()
endmacro()

find_package(Threads REQUIRED)

if(HARROW_PYTHON OR HARROW_CLI)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
endif()

if(HARROW_PYTHON)
  find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
  if(NOT Python_FOUND)
    message(FATAL_ERROR "Harrow needs Python's headers, and Python.h is missing. "
                        "Install python3-dev (Debian, Ubuntu) or python3-devel (Fedora, RHEL).")
  endif()
  execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
                  OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)
  find_package(nanobind CONFIG REQUIRED NO_CMAKE_FIND_ROOT_PATH)
endif()

# Not simdjson: Arrow's library exports the symbols of its own copy, of another version.
harrow_find_headers(HARROW_RAPIDJSON_INCLUDE rapidjson/reader.h
                    rapidjson Tencent/rapidjson v1.1.0 rapidjson-dev)

if(HARROW_REGEX)
  find_package(hwy 1.0 CONFIG QUIET)
  if(NOT hwy_FOUND)
    harrow_switch_off(HWY_ENABLE_CONTRIB HWY_ENABLE_EXAMPLES HWY_ENABLE_TESTS)
    harrow_fetch(highway google/highway 1.2.0 libhwy-dev)
    set(hwy_VERSION 1.2.0)
    add_library(hwy::hwy ALIAS hwy)
    target_include_directories(hwy SYSTEM INTERFACE "$<BUILD_INTERFACE:${highway_SOURCE_DIR}>")
  endif()
  include(FindCctz)
  if(NOT TARGET cctz::cctz)
    harrow_fetch(cctz google/cctz v2.4 libcctz-dev SOURCE_SUBDIR include)
    include(BuildCctz)
  endif()
endif()

if(HARROW_PROFILE)
  find_package(zstd CONFIG QUIET)
  if(TARGET zstd::libzstd_shared)
    set(harrow_zstd zstd::libzstd_shared)
  elseif(TARGET zstd::libzstd_static)
    set(harrow_zstd zstd::libzstd_static)
  else()
    harrow_switch_off(ZSTD_BUILD_PROGRAMS ZSTD_BUILD_TESTS ZSTD_BUILD_SHARED ZSTD_LEGACY_SUPPORT
                      ZSTD_BUILD_COMPRESSION ZSTD_BUILD_DICTBUILDER ZSTD_MULTITHREAD_SUPPORT)
    harrow_fetch(zstd facebook/zstd v1.5.7 libzstd-dev SOURCE_SUBDIR build/cmake)
    set(harrow_zstd libzstd_static)
  endif()
  harrow_find_headers(HARROW_PROTOZERO_INCLUDE protozero/pbf_reader.hpp
                      protozero mapbox/protozero v1.8.1 libprotozero-dev)
  harrow_find_headers(HARROW_BOOST_MATH_INCLUDE boost/math/statistics/bivariate_statistics.hpp
                      boost_math boostorg/math boost-1.83.0 libboost-dev)
endif()

if(HARROW_CLI)
  find_package(CLI11 2.1 CONFIG QUIET)
  if(NOT CLI11_FOUND)
    harrow_fetch(cli11 CLIUtils/CLI11 v2.4.1 libcli11-dev)
  endif()
  find_package(fmt 8 CONFIG QUIET)
  if(NOT fmt_FOUND)
    harrow_fetch(fmt fmtlib/fmt 10.1.1 libfmt-dev)
  endif()
  # For metadata. The document model of RapidJSON 1.1.0 does not compile with clang 19.
  find_package(nlohmann_json 3.9 CONFIG QUIET)
  if(NOT nlohmann_json_FOUND)
    harrow_fetch(nlohmann_json nlohmann/json v3.11.3 nlohmann-json3-dev)
  endif()
  find_package(LibLZMA QUIET)
  if(NOT LibLZMA_FOUND)
    set(BUILD_TESTING OFF)  # not in the cache, where another project may have switched it on
    harrow_switch_off(XZ_NLS XZ_DOC XZ_TOOL_XZ XZ_TOOL_XZDEC XZ_TOOL_LZMADEC
                      XZ_TOOL_LZMAINFO XZ_TOOL_SCRIPTS)
    harrow_fetch(xz tukaani-project/xz v5.8.1 liblzma-dev)
    add_library(LibLZMA::LibLZMA ALIAS liblzma)
    target_include_directories(liblzma INTERFACE "$<BUILD_INTERFACE:${xz_SOURCE_DIR}/src/liblzma/api>")
  endif()
  include(ArrowLibraries)
endif()

if(HARROW_TESTS)
  find_package(GTest CONFIG QUIET)
  if(NOT GTest_FOUND)
    harrow_switch_off(INSTALL_GTEST)
    harrow_fetch(googletest google/googletest v1.16.0 libgmock-dev)
  endif()
endif()
