#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "base/buffer.hpp"

namespace harrow::columns {

static_assert(std::endian::native == std::endian::little, "words double as Arrow's bitmap bytes");

/// The lowest `count` bits, for `count` from 0 to 63.
constexpr std::uint64_t low_bits(std::size_t count) { return (std::uint64_t{1} << count) - 1; }

/// A growing Arrow bitmap. Bits past the end of its last word are zero.
class Bitmap {
 public:
  Bitmap() = default;
  explicit Bitmap(const Allocator* allocator) : words_(allocator) {}

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const std::uint64_t* words() const { return words_.data(); }
  bool operator[](std::size_t i) const { return (words_[i / 64] >> (i % 64) & 1) != 0; }
  std::size_t count_zeros() const;
  template <class Visit>
  void for_each_zero(Visit visit) const {
    for (std::size_t word = 0; word < words_.size(); ++word) {
      for (std::uint64_t zeros = ~words_[word]; zeros != 0; zeros &= zeros - 1) {
        const std::size_t index = word * 64 + std::countr_zero(zeros);
        if (index >= size_) return;
        visit(index);
      }
    }
  }

  /// Appends the lowest `count` bits of `bits`, from 1 to 64.
  void append_word(std::uint64_t bits, std::size_t count) {
    if (count < 64) bits &= low_bits(count);
    const std::size_t used = size_ % 64;
    if (used == 0) {
      words_.push_back(bits);
    } else {
      words_[size_ / 64] |= bits << used;
      if (used + count > 64) words_.push_back(bits >> (64 - used));
    }
    size_ += count;
  }
  void push_back(bool bit) { append_word(bit ? 1 : 0, 1); }
  void append_ones(std::size_t count);
  /// Reads no byte beyond the last bit asked for.
  void append(const void* bitmap, std::size_t first, std::size_t count);
  void append(const Bitmap& other) { append(other.words(), 0, other.size()); }
  void clear() {
    words_.clear();
    size_ = 0;
  }

 private:
  Buffer<std::uint64_t> words_;
  std::size_t size_ = 0;
};

/// Reads an Arrow validity bitmap, which is absent when no row is null.
struct Validity {
  const std::uint8_t* bits = nullptr;
  std::size_t first = 0;

  bool is_valid(std::size_t row) const {
    return bits == nullptr || (bits[(first + row) / 8] >> ((first + row) % 8) & 1) != 0;
  }
};

}  // namespace harrow::columns
