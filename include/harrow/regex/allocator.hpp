#pragma once

#include <cstddef>

namespace harrow {

/// A caller's memory. Any thread may call it, until the last result that uses it is released.
class Allocator {
 public:
  virtual ~Allocator() = default;

  /// Aligned to 64 bytes, or null if there is no room.
  virtual void* allocate(std::size_t bytes) const noexcept = 0;
  virtual void free(void* data, std::size_t bytes) const noexcept = 0;
};

/// A caller's memory on a device, such as a pool of RMM's. Each call is in the order of a
/// `cudaStream_t`. Any thread may call it, until the last result that uses it is released.
class DeviceAllocator {
 public:
  virtual ~DeviceAllocator() = default;

  /// Aligned to 16 bytes or more. What it throws ends the operation.
  virtual void* allocate(std::size_t bytes, void* stream) const = 0;
  virtual void free(void* data, std::size_t bytes, void* stream) const noexcept = 0;
};

}  // namespace harrow
