// Takes the place of cuda_device.cu in a build without the CUDA toolkit.
#include <stdexcept>

#include "stream/device.hpp"

namespace harrow::stream {
namespace {

constexpr const char* kReason = "CUDA is not available: Harrow was built without the CUDA toolkit";

}  // namespace

std::unique_ptr<Device> open_cuda(int) { throw std::runtime_error(kReason); }

std::vector<std::string> cuda_device_names() { throw std::runtime_error(kReason); }

}  // namespace harrow::stream
