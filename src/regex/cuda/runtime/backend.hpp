#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "harrow/regex/runtime.hpp"

namespace harrow::regex::cuda {

struct DeviceProperties {
  std::string name;
  std::uint32_t multiprocessors;
  std::uint32_t threads_per_multiprocessor;
  std::uint32_t blocks_per_multiprocessor;
  std::uint32_t shared_bytes_per_block;
  std::uint32_t shared_bytes_per_multiprocessor;
  std::size_t memory_bytes;
};

struct LaunchShape {
  std::uint32_t grid;
  std::uint32_t block;
  std::uint32_t shared_bytes;
};

/// The most threads that any kernel is compiled for.
inline constexpr std::uint32_t kLargestBlock = 512;

/// A `cudaStream_t`. Null is the default stream.
using StreamHandle = void*;

/// One device: a card, or the simulator. Work is queued on a stream, and a fault is a
/// `DeviceError`.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  virtual Device device() const = 0;
  virtual int index() const = 0;
  virtual const DeviceProperties& properties() const = 0;

  virtual StreamHandle create_stream() = 0;
  virtual void destroy_stream(StreamHandle stream) noexcept = 0;
  virtual void wait(StreamHandle stream) = 0;
  /// For the work of every stream, other libraries' too.
  virtual void wait_for_all() noexcept = 0;
  /// `event` points to a `cudaEvent_t`, as in an `ArrowDeviceArray`.
  virtual void queue_after(void* event, StreamHandle stream) = 0;

  virtual void* allocate(std::size_t bytes, StreamHandle stream) = 0;
  virtual void free(void* memory, StreamHandle stream) noexcept = 0;
  virtual void* allocate_pinned(std::size_t bytes) = 0;
  virtual void free_pinned(void* memory) noexcept = 0;
  /// Returns the memory that is kept for reuse to the driver.
  virtual void release_kept_memory() = 0;

  /// Host memory that is not pinned may be changed as soon as this returns.
  virtual void upload(void* to, const void* from, std::size_t bytes, StreamHandle stream) = 0;
  /// Waits for the copy.
  virtual void download(void* to, const void* from, std::size_t bytes, StreamHandle stream) = 0;
  virtual void fill(void* to, std::uint8_t byte, std::size_t bytes, StreamHandle stream) = 0;
  /// Each sum includes its own value.
  virtual void running_sums(const std::uint32_t* values, std::uint64_t* sums, std::size_t count,
                            StreamHandle stream) = 0;
  /// `kernel` is a place in `AllKernels`, and `arguments` a struct of that type.
  virtual void launch(std::size_t kernel, const void* arguments, LaunchShape shape,
                      StreamHandle stream) = 0;
};

inline constexpr int kCurrentDevice = -1;

/// Each throws if its device is not there. A backend lives as long as the process.
Backend& cuda_backend(int index);
Backend& simulated_backend();

/// `device` is one of those two.
inline Backend& backend_for(Device device, int index = kCurrentDevice) {
  return device == Device::kSimulated ? simulated_backend() : cuda_backend(index);
}

/// For the backends that have been used.
void release_kept_cuda_memory();

}  // namespace harrow::regex::cuda
