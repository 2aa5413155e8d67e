file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp ../base/*.cpp ../columns/*.cpp ../fields/*.cpp)
if(NOT HARROW_SIMULATOR)
  list(FILTER sources EXCLUDE REGEX "/cuda/simulator/[^/]*$")
endif()
add_library(harrow_regex STATIC ${sources})
add_library(Harrow::regex ALIAS harrow_regex)
harrow_own_target(harrow_regex)
# Other libraries have platform.cpp and printable.cpp too, and a program may link them all.
harrow_unit_per_folder(harrow_regex
  ALONE fibers.cpp platform.cpp printable.cpp simulated_backend.cpp)
target_compile_features(harrow_regex PUBLIC cxx_std_20)
target_include_directories(harrow_regex PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(harrow_regex PRIVATE hwy::hwy cctz::cctz Threads::Threads)

# The kernels keep vectors in structs, which those of unknown length do not allow. The others are too
# rare, or too like another, to pay for in build time. Highway 1.0.3 has names for only some of them.
set(unused_targets "HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV")
if(hwy_VERSION VERSION_GREATER_EQUAL 1.0.5)
  string(APPEND unused_targets "|HWY_AVX3_ZEN4|HWY_AVX3_SPR")
endif()
if(hwy_VERSION VERSION_GREATER_EQUAL 1.2)
  string(APPEND unused_targets "|HWY_NEON_BF16")
endif()
target_compile_definitions(harrow_regex PRIVATE HWY_WANT_AVX3_DL "HWY_DISABLED_TARGETS=(${unused_targets})")

# As properties of single files, so that only those are rebuilt when an option changes.
set(knows_the_build cuda/runtime/missing_backends.cpp ../base/stage_tree.cpp)
if(HARROW_SIMULATOR)
  set_property(SOURCE ${knows_the_build} APPEND PROPERTY COMPILE_DEFINITIONS HARROW_WITH_SIMULATOR)
  # It holds every kernel, and only tests run it.
  set_property(SOURCE cuda/simulator/simulated_backend.cpp PROPERTY COMPILE_OPTIONS -O1)
endif()
if(HARROW_HAS_CUDA)
  find_package(CUDAToolkit REQUIRED)
  target_sources(harrow_regex PRIVATE cuda/runtime/cuda_backend.cu)
  set_property(SOURCE ${knows_the_build} APPEND PROPERTY COMPILE_DEFINITIONS HARROW_WITH_CUDA)
  # The kernels share constexpr functions with the host.
  set_property(SOURCE cuda/runtime/cuda_backend.cu PROPERTY COMPILE_OPTIONS --expt-relaxed-constexpr)
  target_link_libraries(harrow_regex PRIVATE CUDA::cudart_static)
endif()
