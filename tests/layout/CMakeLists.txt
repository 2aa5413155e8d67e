harrow_add_test(layout_test LIBRARIES Harrow::layout SOURCES
  algorithm_test.cpp copy_test.cpp inspect_test.cpp mapping_test.cpp vector_test.cpp view_test.cpp
  mapped_file_test.cpp ranking_test.cpp simd_test.cpp verify_test.cpp)

# The sanitizers do not reach what nvcc compiles.
if(HARROW_HAS_CUDA AND NOT HARROW_SANITIZE)
  add_executable(layout_cuda_test cuda_test.cu)
  harrow_own_target(layout_cuda_test)
  target_link_libraries(layout_cuda_test PRIVATE Harrow::layout GTest::gtest_main)
  list(GET CMAKE_CUDA_ARCHITECTURES -1 newest)
  set_target_properties(layout_cuda_test PROPERTIES CUDA_ARCHITECTURES ${newest})
  add_test(NAME layout_nvcc_test COMMAND layout_cuda_test --gtest_filter=Nvcc.*)
  add_test(NAME layout_device_test COMMAND layout_cuda_test --gtest_filter=Device.*)
else()
  add_test(NAME layout_device_test COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: built without CUDA")
endif()
set_tests_properties(layout_device_test PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED")

# The Python tests compile these themselves; the target only lists them for clang-tidy.
add_library(layout_probes OBJECT EXCLUDE_FROM_ALL arrow_bridge.cpp vectorised_loops.cpp)
harrow_own_target(layout_probes)
target_link_libraries(layout_probes PRIVATE Harrow::layout)
