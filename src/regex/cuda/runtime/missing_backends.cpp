// What a build without CUDA, or without the simulator, says when asked for one.
#include "harrow/regex/error.hpp"
#include "regex/cuda/runtime/backend.hpp"
#include "regex/cuda/runtime/simulator_controls.hpp"

namespace harrow::regex::cuda {

#ifndef HARROW_WITH_CUDA
Backend& cuda_backend(int /*index*/) {
  throw DeviceError(
      "the device 'cuda' is not available: this build was made without the CUDA toolkit");
}

void release_kept_cuda_memory() {}
#endif

#ifndef HARROW_WITH_SIMULATOR
Backend& simulated_backend() {
  throw DeviceError(
      "the device 'simulated' is not available: it is for tests, and needs a build with "
      "HARROW_SIMULATOR");
}

SimulatorControls& simulator_controls() {
  simulated_backend();
  std::terminate();
}
#endif

}  // namespace harrow::regex::cuda
