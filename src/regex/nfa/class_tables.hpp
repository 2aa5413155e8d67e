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
  ClassId word;  // for `\b`; empty if the pattern has none. The class of marks follows it
  Newlines newlines;
  bool has_marks;

  HARROW_INLINE bool contains(ClassId id, char32_t point) const {
    const FlatClass& set = classes[id];
    if (point < 0x80) return has_bit(set.ascii.data(), point);
    if (set.plane != FlatClass::kNoPlane && point < 0x10000) {
      return has_bit(planes + set.plane, point);
    }
    std::uint32_t low = set.first_range;
    for (std::uint32_t high = set.end_range; low < high;) {
      const std::uint32_t middle = (low + high) / 2;
      if (ranges[middle].last < point) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < set.end_range && ranges[low].first <= point;
  }

  HARROW_INLINE Neighbour describe(char32_t point) const {
    if (point < 0x80) return describe_ascii(point, newlines);
    if (contains(word, point)) return kWord;
    return is_line_break(point, newlines) ? kLineBreak : 0;
  }

  HARROW_INLINE bool is_mark(char32_t point) const { return contains(word + 1, point); }
  /// For the character before a run of marks.
  HARROW_INLINE bool carries_marks(char32_t point) const {
    return point != '_' && contains(word, point);
  }

  /// Whether the first of a run of stray marks is at this position.
  template <class Text>
  HARROW_INLINE bool starts_stray_marks(const Text& text, std::uint32_t at) const {
    return is_mark(character_at(text, at).point) &&
           (at == 0 || !carries_marks(character_before(text, at).point));
  }

  /// Whether a run of stray marks ends here. Only there is the run read, so that time stays linear.
  template <class Text>
  HARROW_INLINE bool ends_stray_marks(const Text& text, std::uint32_t at) const {
    if (at < text.size && is_mark(character_at(text, at).point)) return false;
    std::uint32_t start = at;
    while (start > 0) {
      const Character before = character_before(text, start);
      if (!is_mark(before.point)) return start < at && !carries_marks(before.point);
      start -= before.length;
    }
    return start < at;
  }

  template <class Text>
  HARROW_HOST_DEVICE bool holds_at(Assertion assertion, const Text& text, std::uint32_t at) const {
    if (assertion == Assertion::kTextStart) return at == 0;
    Neighbour left = at == 0 ? kEdge : describe(character_before(text, at).point);
    Neighbour right = at == text.size ? kEdge : describe(character_at(text, at).point);
    if ((right & kLineBreak) != 0 && at == closing_break(text, newlines)) right |= kClosesText;
    if (has_marks && assertion >= Assertion::kWordBoundary) {
      if (left == kWord && ends_stray_marks(text, at)) left = 0;
      if (right == kWord && starts_stray_marks(text, at)) right = 0;
    }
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
    return {place(classes), place(ranges), place(planes), static_cast<ClassId>(classes.size() - 2),
            newlines,       has_marks};
  }

  std::vector<FlatClass> classes;
  std::vector<CharRange> ranges;
  std::vector<std::uint64_t> planes;
  Newlines newlines;
  bool has_marks;
};

}  // namespace harrow::regex
