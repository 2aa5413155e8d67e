set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_program(HARROW_CCACHE ccache)
if(HARROW_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With paths relative to the checkout, a package built from a copy of it compiles nothing twice.
  set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" "${HARROW_CCACHE}")
endif()

# Before its version 20, libc++ has std::jthread and std::stop_token only on request.
add_compile_definitions("$<$<CXX_COMPILER_ID:Clang,AppleClang>:_LIBCPP_ENABLE_EXPERIMENTAL>")
# The folder of the program or library that is being loaded.
if(APPLE)
  set(HARROW_ORIGIN @loader_path)
else()
  set(HARROW_ORIGIN "$ORIGIN")
endif()

if(HARROW_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
  # The memory pool and the simulator ask for GCC's macro, which clang 19 lacks.
  add_compile_options("$<$<CXX_COMPILER_ID:Clang>:-D__SANITIZE_ADDRESS__=1>")
endif()
if(HARROW_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(HARROW_TSAN)
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
endif()

# Warnings and the private include root, for Harrow's own targets only.
function(harrow_own_target target)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>"
    "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${HARROW_WERROR}>>:-Werror>")
endfunction()

# Most of a file's build time is its headers, so the files of a folder are compiled as one unit.
# Those that include themselves once for each instruction set stay alone, as do those after ALONE.
function(harrow_unit_per_folder target)
  cmake_parse_arguments(PARSE_ARGV 1 unit "" "" ALONE)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source FILENAME name)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    file(STRINGS "${source}" includes_itself REGEX "hwy/foreach_target.h")
    if(NOT includes_itself AND NOT name IN_LIST unit_ALONE)
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
  # clang-tidy then meets the sources as included files.
  file(CONFIGURE OUTPUT .clang-tidy
       CONTENT "InheritParentConfig: true\nChecks: -bugprone-suspicious-include\n")
endfunction()
