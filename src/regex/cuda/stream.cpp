#include "regex/cuda/stream.hpp"

#include <exception>

#include "regex/dispatch/settings.hpp"
#include "regex/dispatch/stage_tree.hpp"

namespace harrow::regex::cuda {

Offsets Stream::offsets_of(const std::uint32_t* lengths, std::size_t count) const {
  DeviceBuffer<std::uint64_t> offsets = allocate<std::uint64_t>(count + 1);
  backend_.fill(offsets.data(), 0, sizeof(std::uint64_t), handle_);
  if (count == 0) return {std::move(offsets), 0};
  backend_.running_sums(lengths, offsets.data() + 1, count, handle_);
  const std::uint64_t total = read(offsets.data() + count);
  return {std::move(offsets), total};
}

void Stream::launch(std::size_t kernel, const char* name, const void* arguments,
                    LaunchShape shape) const {
  backend_.launch(kernel, arguments, shape, handle_);
  tally_launch(name);
}

DeviceStage::~DeviceStage() noexcept(false) {
  if (is_recording_stages() && std::uncaught_exceptions() == 0) stream_.wait();
}

}  // namespace harrow::regex::cuda
