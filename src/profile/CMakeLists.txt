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
  "${HARROW_RAPIDJSON_INCLUDE}" "${HARROW_PROTOZERO_INCLUDE}" "${HARROW_BOOST_MATH_INCLUDE}")
target_link_libraries(harrow_profile PRIVATE ${harrow_zstd} Threads::Threads)
# Quicker to build than -O3, which has no loops to vectorise here.
target_compile_options(harrow_profile PRIVATE "$<$<CONFIG:Release>:-O2>")
harrow_unit_per_folder(harrow_profile ALONE statistics.cpp)
