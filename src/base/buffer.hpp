#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>

#include "base/memory_pool.hpp"

namespace harrow {

/// Kernels may read and write this many bytes past the end of a `Buffer` or a batch's text.
inline constexpr std::size_t kPadding = 256;

/// A vector from the pool that does not initialise what it adds, with `kPadding` after its end.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  /// A null allocator stands for the pool. Any other must outlive the buffer.
  explicit Buffer(const Allocator* allocator) : block_{.allocator = allocator} {}
  Buffer(Buffer&& other) noexcept
      : block_(std::exchange(other.block_, {})), size_(std::exchange(other.size_, 0)) {}
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(block_, other.block_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~Buffer() { free_block(block_); }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return static_cast<T*>(block_.data); }
  const T* data() const { return static_cast<const T*>(block_.data); }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }
  std::span<const T> span() const { return {data(), size_}; }
  T& operator[](std::size_t i) { return data()[i]; }
  const T& operator[](std::size_t i) const { return data()[i]; }
  const T& back() const { return data()[size_ - 1]; }

  bool can_hold(std::size_t count) const { return count * sizeof(T) + kPadding <= block_.bytes; }
  void reserve(std::size_t count) {
    if (!can_hold(count)) grow(count * sizeof(T) + kPadding);
  }
  T* resize(std::size_t count) {
    reserve(count);
    size_ = count;
    return data();
  }
  /// Returns the first of the added items.
  T* extend(std::size_t count) {
    const std::size_t before = size_;
    return resize(before + count) + before;
  }
  T* assign(std::size_t count, T value) {
    clear();
    std::fill_n(resize(count), count, value);
    return data();
  }
  void push_back(T value) { *extend(1) = value; }
  void append(std::span<const T> items) { std::ranges::copy(items, extend(items.size())); }
  void clear() { size_ = 0; }

 private:
  [[gnu::noinline]] void grow(std::size_t bytes) {
    block_ =
        grow_block(block_, size_ * sizeof(T), std::max(bytes, block_.bytes + block_.bytes / 2));
  }

  Block block_;
  std::size_t size_ = 0;
};

template <class T>
T load_unaligned(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

}  // namespace harrow
