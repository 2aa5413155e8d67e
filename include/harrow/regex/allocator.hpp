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

}  // namespace harrow
