# arm64 macOS by Zig, through the wrappers that scripts/check-macos writes.
cmake_path(SET tools NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../build/tools/zig")
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_C_COMPILER "${tools}/cc")
set(CMAKE_CXX_COMPILER "${tools}/c++")
set(CMAKE_AR "${tools}/ar" CACHE FILEPATH "")
set(CMAKE_RANLIB "${tools}/ranlib" CACHE FILEPATH "")
set(CMAKE_INSTALL_NAME_TOOL true CACHE FILEPATH "")  # nothing is installed
# cctz asks this framework for the local zone. Zig has no frameworks, and Harrow never asks.
set(CoreFoundation "" CACHE STRING "")
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES "${tools}/include")
include("${CMAKE_CURRENT_LIST_DIR}/hide_system.cmake")
