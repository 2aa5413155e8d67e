add_library(harrow_stream STATIC
  cpu_device.cpp cpu_kernels.cpp device.cpp host.cpp measure.cpp run.cpp team.cpp validation.cpp
  ../base/platform.cpp)
harrow_own_target(harrow_stream)
harrow_unit_per_folder(harrow_stream ALONE cpu_kernels.cpp platform.cpp)
target_link_libraries(harrow_stream PUBLIC Harrow::layout PRIVATE fmt::fmt)

if(HARROW_HAS_CUDA)
  target_sources(harrow_stream PRIVATE cuda_device.cu)
  # Built either way, so that the build without a toolkit cannot break unseen.
  add_library(harrow_stream_no_cuda OBJECT no_cuda.cpp)
  harrow_own_target(harrow_stream_no_cuda)
  target_link_libraries(harrow_stream_no_cuda PRIVATE Harrow::layout)
else()
  target_sources(harrow_stream PRIVATE no_cuda.cpp)
endif()

# Where a loop happens to lie must not decide a comparison, and Copy must stay a loop, not memcpy.
set_source_files_properties(cpu_kernels.cpp PROPERTIES COMPILE_OPTIONS
  "-falign-functions=64;-falign-loops=64;-fno-builtin")

add_library(harrow_stream_command STATIC ../cli/stream/stream_command.cpp)
harrow_own_target(harrow_stream_command)
target_compile_options(harrow_stream_command PRIVATE -O0)  # as for src/cli/main.cpp
target_link_libraries(harrow_stream_command PRIVATE harrow_stream CLI11::CLI11 fmt::fmt)
