# Enables C and C++, and says what to install if that cannot be done.
string(CONCAT advice "Install g++ 12 or later, or clang 19 or later: 'apt install g++' on Debian and "
       "Ubuntu, 'dnf install gcc-c++' on Fedora, 'xcode-select --install' on macOS. "
       "CXX names a compiler that is not the default. A wheel needs none.")
# Not check_language, which would drop the options in $CXX.
if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(HARROW_ANY_COMPILER NAMES c++ g++ clang++ NO_CMAKE_FIND_ROOT_PATH NO_CMAKE_SYSTEM_PATH)
  if(NOT HARROW_ANY_COMPILER)
    message(FATAL_ERROR "Harrow needs a compiler, and none was found. ${advice}")
  endif()
endif()
enable_language(C CXX)

include(CheckCXXSourceCompiles)
set(CMAKE_CXX_STANDARD 20)
check_cxx_source_compiles([[
  #include <bit>
  #include <charconv>
  #include <ranges>
  int main() {
    char text[32];
    return *std::to_chars(text, text + 32, std::bit_cast<double>(1LL)).ptr;
  }]] HARROW_HAS_CXX20)
if(NOT HARROW_HAS_CXX20)
  unset(HARROW_HAS_CXX20 CACHE)
  message(FATAL_ERROR "Harrow needs C++20 and its library, which ${CMAKE_CXX_COMPILER} lacks. ${advice}")
endif()
