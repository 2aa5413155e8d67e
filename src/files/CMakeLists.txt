file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(harrow_files STATIC ${sources})
harrow_own_target(harrow_files)
target_link_libraries(harrow_files PUBLIC harrow_arrow Harrow::regex fmt::fmt)
