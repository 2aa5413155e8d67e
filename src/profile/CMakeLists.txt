find_package(zstd CONFIG QUIET)
if(TARGET zstd::libzstd_shared)
  set(zstd_library zstd::libzstd_shared)
elseif(TARGET zstd::libzstd_static)
  set(zstd_library zstd::libzstd_static)
else()
  foreach(part PROGRAMS TESTS SHARED)
    set(ZSTD_BUILD_${part} OFF CACHE BOOL "")
  endforeach()
  FetchContent_Declare(zstd GIT_REPOSITORY https://github.com/facebook/zstd.git GIT_TAG v1.5.6
                       GIT_SHALLOW ON SOURCE_SUBDIR build/cmake)
  FetchContent_MakeAvailable(zstd)
  set(zstd_library libzstd_static)
endif()

find_path(HARROW_PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp)
if(HARROW_PROTOZERO_INCLUDE_DIR)
  include_directories(SYSTEM "${HARROW_PROTOZERO_INCLUDE_DIR}")
else()
  # Only its headers are needed, and that folder has no CMakeLists.txt to run.
  FetchContent_Declare(protozero GIT_REPOSITORY https://github.com/mapbox/protozero.git
                       GIT_TAG v1.7.1 GIT_SHALLOW ON SOURCE_SUBDIR include)
  FetchContent_MakeAvailable(protozero)
  include_directories(SYSTEM "${protozero_SOURCE_DIR}/include")
endif()

find_path(HARROW_BOOST_MATH_INCLUDE_DIR boost/math/statistics/bivariate_statistics.hpp)
if(HARROW_BOOST_MATH_INCLUDE_DIR)
  include_directories(SYSTEM "${HARROW_BOOST_MATH_INCLUDE_DIR}")
else()
  FetchContent_Declare(boost_math GIT_REPOSITORY https://github.com/boostorg/math.git
                       GIT_TAG boost-1.85.0 GIT_SHALLOW ON SOURCE_SUBDIR include)
  FetchContent_MakeAvailable(boost_math)
  include_directories(SYSTEM "${boost_math_SOURCE_DIR}/include")
  add_compile_definitions(BOOST_MATH_STANDALONE)
endif()

# The web page, with its style and scripts put in, becomes a string in a header.
foreach(part page.css common.js chart.js trends.js tables.js page.html)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS views/page/${part})
  string(MAKE_C_IDENTIFIER ${part} variable)
  file(READ views/page/${part} ${variable})
endforeach()
string(CONFIGURE "${page_html}" page_html @ONLY)
configure_file(views/page/page_source.hpp.in generated/page_source.hpp @ONLY)

# The two sources from elsewhere depend on nothing, so this library needs no other of Harrow's.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(harrow_profile STATIC ${sources} ../base/printable.cpp ../files/values/csv_records.cpp)
add_library(Harrow::profile ALIAS harrow_profile)
harrow_own_target(harrow_profile)
target_compile_features(harrow_profile PUBLIC cxx_std_20)
target_include_directories(harrow_profile PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_include_directories(harrow_profile SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated"
  "${HARROW_RAPIDJSON_INCLUDE}")
target_link_libraries(harrow_profile PRIVATE ${zstd_library} Threads::Threads)
# Quicker to build than -O3, which has no loops to vectorise here.
target_compile_options(harrow_profile PRIVATE "$<$<CONFIG:Release>:-O2>")
harrow_unit_per_folder(harrow_profile ALONE statistics.cpp)
