#pragma once

#include <cstddef>
#include <cstdint>

#include "base/buffer.hpp"
#include "regex/engines/bitstreams/stream_program.hpp"

namespace harrow::regex {

/// The bit streams of one batch. A vector's worth of words on either side of each can be read.
class Streams {
 public:
  static constexpr std::size_t kVectorWords = 8;

  static std::size_t words_for(std::size_t bytes) {
    return (bytes / 64 / kVectorWords + 1) * kVectorWords;
  }

  /// Starts a batch. Nothing is initialised.
  void reset(std::size_t bytes) {
    bytes_ = bytes;
    words_ = words_for(bytes);
    storage_.clear();
  }
  /// Keeps the streams that are already there.
  void resize(std::size_t count) {
    storage_.resize(count * (words_ + kVectorWords) + kVectorWords);
  }

  std::size_t bytes() const { return bytes_; }
  /// The 64-byte blocks that hold text.
  std::size_t blocks() const { return (bytes_ + 63) / 64; }
  /// A whole number of vectors, with at least one bit to spare.
  std::size_t words() const { return words_; }

  /// In bytes. Known once the batch is decoded.
  std::uint32_t longest_character() const { return longest_character_; }
  void set_longest_character(std::uint32_t bytes) { longest_character_ = bytes; }

  std::uint64_t* operator[](Register index) { return storage_.data() + offset_of(index); }
  const std::uint64_t* operator[](Register index) const {
    return storage_.data() + offset_of(index);
  }

  /// Zeroes the bits that stand for no byte of the batch.
  void clear_tail(Register index) {
    std::uint64_t* words = (*this)[index];
    words[bytes_ / 64] &= (std::uint64_t{1} << (bytes_ % 64)) - 1;
    for (std::size_t word = bytes_ / 64 + 1; word <= words_; ++word) words[word] = 0;
  }

 private:
  std::size_t offset_of(Register index) const {
    return index * (words_ + kVectorWords) + kVectorWords;
  }

  Buffer<std::uint64_t> storage_;
  std::size_t bytes_ = 0;
  std::size_t words_ = 0;
  std::uint32_t longest_character_ = 1;
};

}  // namespace harrow::regex
