#pragma once

#include "regex/match/path_search_routines.hpp"

namespace harrow::regex {

/// Finds the matches of several patterns as if they were the arms of one alternation. Position by
/// position it tries them in order, so every attempt that succeeds is a match, what each has
/// remembered stays true, and the row takes linear time.
///
/// `attempt(i, start, least_end)` returns where pattern `i` ends if it matches at `start`, or
/// `kUnset`. `found(i, span)` returns whether to go on.
template <class Text, class Attempt, class Found>
HARROW_INLINE void find_leftmost(const Text& text, std::uint32_t patterns, Attempt&& attempt,
                                 Found&& found) {
  for (std::uint32_t start = 0, least_end = 0;;) {
    std::uint32_t end = kUnset;
    for (std::uint32_t i = 0; i < patterns && end == kUnset; ++i) {
      end = attempt(i, start, least_end);
      if (end != kUnset && !found(i, Span{start, end})) return;
    }
    if (end != kUnset) {
      least_end = start == end ? end + 1 : 0;
      start = end;
    } else if (start == text.size) {
      return;
    } else {
      start += character_at(text, start).length;
    }
  }
}

}  // namespace harrow::regex
