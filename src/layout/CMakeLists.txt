add_library(harrow_layout INTERFACE)
add_library(Harrow::layout ALIAS harrow_layout)
target_include_directories(harrow_layout INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_compile_features(harrow_layout INTERFACE cxx_std_20)
target_link_libraries(harrow_layout INTERFACE Threads::Threads)
