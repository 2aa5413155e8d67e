#pragma once

#include <cstdint>

#include "base/plain_text.hpp"
#include "regex/matches/span.hpp"
#include "regex/syntax/semantics.hpp"

namespace harrow::regex {

/// The matches of a set's members as one alternation, for the host and for a device. It tries them
/// position by position, so every attempt that succeeds is a match, and what each member has
/// remembered stays true.
///
/// `attempt(start, least_end)` reports the first member that matches there and returns its end, or
/// else `kUnset`. `next_start(at)` gives the next position from `at` on that is worth trying, or
/// `kUnset` to stop.
template <class Attempt, class NextStart>
HARROW_INLINE void search_leftmost(const PlainText& text, AfterEmpty after_empty, Attempt attempt,
                                   NextStart next_start) {
  for (std::uint32_t start = next_start(0), least_end = 0; start != kUnset;) {
    const std::uint32_t end = attempt(start, least_end);
    const bool moves_on =
        end == kUnset || (end == start && after_empty == AfterEmpty::kNextCharacter);
    if (moves_on && start == text.size) return;
    least_end = start == end ? end + 1 : 0;
    start = next_start(moves_on ? start + character_at(text, start).length : end);
  }
}

}  // namespace harrow::regex
