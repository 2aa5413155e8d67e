// A pattern's classes as flat arrays, which the host and a device read in the same way.
#pragma once

#include <cstdint>
#include <vector>

#include "regex/syntax/tree.hpp"

namespace harrow::regex {

struct FlatClass {
  static constexpr std::uint32_t kNoPlane = UINT32_MAX;

  AsciiBits ascii;
  std::uint32_t first_range;
  std::uint32_t end_range;
  std::uint32_t plane;  // where its bitmap of the Basic Multilingual Plane starts
  bool has_all_non_ascii;
};

struct Classes {
  const FlatClass* classes;
  const CharRange* ranges;
  const std::uint64_t* planes;
  ClassId word;  // for `\b`; empty if the pattern has none
  Newlines newlines;

  HARROW_INLINE bool contains(ClassId id, char32_t point) const {
    const FlatClass& set = classes[id];
    if (point < 0x80) return has_bit(set.ascii.data(), point);
    if (set.plane != FlatClass::kNoPlane && point < 0x10000) {
      return has_bit(planes + set.plane, point);
    }
    std::uint32_t low = set.first_range;
    for (std::uint32_t high = set.end_range; low < high;) {
      const std::uint32_t middle = (low + high) / 2;
      ranges[middle].last < point ? low = middle + 1 : high = middle;
    }
    return low < set.end_range && ranges[low].first <= point;
  }

  HARROW_INLINE Neighbour describe(char32_t point) const {
    if (point < 0x80) return describe_ascii(point, newlines);
    if (contains(word, point)) return kWord;
    return is_line_break(point, newlines) ? kLineBreak : 0;
  }

  template <class Text>
  HARROW_HOST_DEVICE bool holds_at(Assertion assertion, const Text& text, std::uint32_t at) const {
    if (assertion == Assertion::kTextStart) return at == 0;
    const Neighbour left = at == 0 ? kEdge : describe(character_before(text, at).point);
    Neighbour right = at == text.size ? kEdge : describe(character_at(text, at).point);
    if ((right & kLineBreak) != 0 && at == closing_break(text, newlines)) right |= kClosesText;
    return holds(assertion, left, right);
  }

  template <class Text>
  HARROW_INLINE bool sees(ClassId id, Look look, const Text& text, std::uint32_t at) const {
    if (at == (look.is_behind ? 0 : text.size)) return look.is_negated;
    const Character seen = look.is_behind ? character_before(text, at) : character_at(text, at);
    return contains(id, seen.point) != look.is_negated;
  }
};

/// For `view` functions: the tables stay where they are.
inline constexpr auto kInPlace = [](const auto& values) { return values.data(); };

struct ClassTables {
  explicit ClassTables(const Syntax& syntax);

  /// `place` takes a vector and returns where the reader will find its values.
  Classes view(auto&& place) const {
    return {place(classes), place(ranges), place(planes), static_cast<ClassId>(classes.size() - 1),
            newlines};
  }

  std::vector<FlatClass> classes;
  std::vector<CharRange> ranges;
  std::vector<std::uint64_t> planes;
  Newlines newlines;
};

}  // namespace harrow::regex
