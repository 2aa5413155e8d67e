file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(harrow_files STATIC ${sources})
harrow_own_target(harrow_files)
# The profile library has csv_records.cpp too, and a program may link both.
harrow_unit_per_folder(harrow_files ALONE csv_records.cpp json_objects.cpp)
target_link_libraries(harrow_files PUBLIC harrow_arrow Harrow::regex fmt::fmt
  PRIVATE hwy::hwy LibLZMA::LibLZMA nlohmann_json::nlohmann_json)
# The same instruction sets as the library's kernels.
set_property(SOURCE values/line_cutting.cpp PROPERTY COMPILE_DEFINITIONS
  "$<TARGET_PROPERTY:harrow_regex,COMPILE_DEFINITIONS>")
target_include_directories(harrow_files SYSTEM PRIVATE "${HARROW_RAPIDJSON_INCLUDE}")
if(APPLE)
  target_link_libraries(harrow_files PRIVATE iconv)
endif()
