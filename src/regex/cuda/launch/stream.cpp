#include "regex/cuda/launch/stream.hpp"

#include <cstring>
#include <exception>
#include <map>
#include <mutex>

#include "base/mutex.hpp"
#include "base/stage_tree.hpp"

namespace harrow::regex::cuda {
namespace {

Mutex launches_mutex;
std::map<std::string, std::uint64_t, std::less<>> launches;

}  // namespace

void tally_launch(std::string_view kernel) {
  const std::scoped_lock lock(launches_mutex);
  auto found = launches.find(kernel);
  if (found == launches.end()) found = launches.emplace(kernel, 0).first;
  ++found->second;
}

Memory::Memory(Backend& backend, SharedAllocator allocator, StreamHandle stream, std::size_t bytes)
    : data_(allocator ? allocator->allocate(bytes, stream) : backend.allocate(bytes, stream)),
      owner_{&backend, std::move(allocator), stream, bytes} {}

Memory::~Memory() {
  if (owner_.allocator) {
    owner_.allocator->free(data_, owner_.bytes, owner_.stream);
  } else if (owner_.backend != nullptr) {
    owner_.backend->free(data_, owner_.stream);
  }
}

DeviceBuffer<std::uint64_t> Stream::sums_before(const std::uint32_t* lengths,
                                                std::size_t count) const {
  DeviceBuffer<std::uint64_t> sums = allocate<std::uint64_t>(count + 1);
  backend_.fill(sums.data(), 0, sizeof(std::uint64_t), handle_);
  if (count > 0) backend_.running_sums(lengths, sums.data() + 1, count, handle_);
  return sums;
}

Offsets Stream::offsets_of(const std::uint32_t* lengths, std::size_t count) const {
  DeviceBuffer<std::uint64_t> offsets = sums_before(lengths, count);
  const std::uint64_t total = count > 0 ? read(offsets.data() + count) : 0;
  return {std::move(offsets), total};
}

void Stream::download_bytes(void* to, const void* from, std::size_t bytes) const {
  constexpr std::size_t kLeastPinned = std::size_t{64} << 10;
  if (bytes == 0) return;
  if (std::min(bytes, pinned_.size()) < kLeastPinned)
    return backend_.download(to, from, bytes, handle_);
  for (std::size_t done = 0; done < bytes; done += pinned_.size()) {
    const std::size_t count = std::min(bytes - done, pinned_.size());
    backend_.download(pinned_.data(), static_cast<const std::uint8_t*>(from) + done, count,
                      handle_);
    std::memcpy(static_cast<std::uint8_t*>(to) + done, pinned_.data(), count);
  }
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

std::vector<std::pair<std::string, std::uint64_t>> harrow::tuning::launches_by_kernel() {
  const std::scoped_lock lock(regex::cuda::launches_mutex);
  return {regex::cuda::launches.begin(), regex::cuda::launches.end()};
}
