#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "regex/syntax/char_set.hpp"

namespace harrow::regex {

using AsciiBits = std::array<std::uint64_t, 2>;

constexpr bool has_bit(const std::uint64_t* words, std::size_t index) {
  return (words[index / 64] >> (index % 64) & 1) != 0;
}

/// A set of characters with a membership test that is fast enough for matching.
class CharClass {
 public:
  explicit CharClass(CharSet set);

  const CharSet& set() const { return set_; }
  const AsciiBits& ascii() const { return ascii_; }
  /// Whether it has every character beyond ASCII, invalid bytes included.
  bool has_all_non_ascii() const { return has_all_non_ascii_; }
  /// A bitmap of the Basic Multilingual Plane, or nothing if the set has few ranges.
  const std::vector<std::uint64_t>& plane() const { return bitmap_; }
  std::size_t memory_bytes() const;

  bool contains(char32_t point) const {
    if (point < 0x80) return has_bit(ascii_.data(), point);
    return point / 64 < bitmap_.size() ? has_bit(bitmap_.data(), point) : set_.contains(point);
  }

 private:
  CharSet set_;
  AsciiBits ascii_{};
  std::vector<std::uint64_t> bitmap_;
  bool has_all_non_ascii_;
};

using ClassId = std::uint32_t;

/// The distinct classes of a pattern.
class ClassTable {
 public:
  ClassId intern(CharSet set);
  const CharClass& operator[](ClassId id) const { return classes_[id]; }
  std::size_t size() const { return classes_.size(); }
  std::size_t memory_bytes() const { return memory_bytes_; }

 private:
  std::vector<CharClass> classes_;
  std::map<CharSet, ClassId> ids_;
  std::size_t memory_bytes_ = 0;
};

}  // namespace harrow::regex
