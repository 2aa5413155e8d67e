#pragma once

#include <compare>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "base/utf8.hpp"

namespace harrow::regex {

/// Both ends are included.
struct CharRange {
  char32_t first;
  char32_t last;
  auto operator<=>(const CharRange&) const = default;
};

/// A set of characters, as sorted ranges that do not touch.
class CharSet {
 public:
  CharSet() = default;
  /// The ranges may overlap and come in any order.
  explicit CharSet(std::vector<CharRange> ranges);
  static CharSet of(char32_t point) { return between(point, point); }
  static CharSet between(char32_t first, char32_t last);
  static CharSet everything() { return between(0, kInvalidByte); }

  std::span<const CharRange> ranges() const { return ranges_; }
  bool empty() const { return ranges_.empty(); }
  std::size_t size() const;
  bool is_ascii() const { return empty() || ranges_.back().last < 0x80; }
  /// The member of a set of one character.
  std::optional<char32_t> only_member() const;

  bool contains(char32_t point) const;
  bool contains(const CharSet& other) const { return (*this & other) == other; }
  bool intersects(const CharSet& other) const { return !(*this & other).empty(); }

  CharSet operator~() const;
  CharSet operator|(const CharSet& other) const;
  CharSet operator&(const CharSet& other) const;
  CharSet operator-(const CharSet& other) const { return *this & ~other; }
  CharSet operator^(const CharSet& other) const { return (*this - other) | (other - *this); }
  auto operator<=>(const CharSet&) const = default;

 private:
  std::vector<CharRange> ranges_;
};

}  // namespace harrow::regex
