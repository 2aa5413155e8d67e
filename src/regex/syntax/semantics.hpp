// All that the dialects differ in once a pattern is a tree. Engines read this, never the dialect.
#pragma once

#include <cstdint>

#include "regex/syntax/assertion.hpp"

namespace harrow::regex {

/// Where the search goes on after an empty match.
enum class AfterEmpty : std::uint8_t {
  kLongerMatch,  // at the same place, for a match that is not empty
  kNextCharacter,
};

/// The empty matches that are found but do not count.
struct DroppedMatches {
  bool after_match = false;  // where the match before ended
  bool at_row_start = false;
  bool at_row_end = false;

  HARROW_INLINE bool any() const { return after_match || at_row_start || at_row_end; }
  /// For an empty match at `at` in a row of `size` bytes.
  HARROW_INLINE bool has(std::uint32_t at, bool follows_match, std::uint32_t size) const {
    return (after_match && follows_match) || (at_row_start && at == 0) ||
           (at_row_end && at == size);
  }
};

struct Semantics {
  Newlines newlines = Newlines::kLineFeed;
  /// The characters of words, for `Assertion::kWordBoundary`. Null if the pattern has none.
  const CharClass* word = nullptr;
  /// Those of them that count only after a letter or a digit, or after one of their own that does.
  /// Any other is a stray mark. Only `Classes::holds_at` knows of those, so the rows that have one
  /// go to the backtracker.
  const CharClass* marks = nullptr;
  AfterEmpty after_empty = AfterEmpty::kLongerMatch;
  DroppedMatches dropped;
  DroppedMatches dropped_by_split;
  bool split_keeps_groups = false;

  /// The word class that the assertion looks at, or null.
  const CharClass* word_of(Assertion assertion) const {
    const Neighbour parts = neighbour_parts(assertion);
    if ((parts & kWord) != 0) return word;
    return (parts & kAsciiWord) != 0 ? &word_class(Repertoire::kAscii) : nullptr;
  }
};

}  // namespace harrow::regex
