// Redaction's step from hits to what is replaced, for the host and for a device.
//
// A hit is a match, not empty, that one pattern has on its own. Hits that overlap become one
// stretch, which the first of them replaces by its template. A template may copy groups, so each
// group that another hit touches is unset first.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/plain_text.hpp"
#include "regex/matches/span.hpp"

namespace harrow::regex {

/// `Table` has `span(column, slot)`, `members[slot]` and a number of `columns`.
template <class Table>
struct HitMerger {
  Table table;
  /// Where templates find group 0, since column 0 becomes the stretch. Zero if none has it.
  std::uint32_t whole_column;

  /// One row's hits lie in the slots `[first, end)`, in order of start and then of member. This
  /// writes its stretches from slot `to` on, which is not past `first`, and returns their number.
  HARROW_INLINE std::uint32_t merge(std::uint32_t first, std::uint32_t end,
                                    std::uint32_t to) const {
    std::uint32_t count = 0;
    for (std::uint32_t leader = first, done = 0; leader < end; ++count) {
      Span stretch = hit(leader);
      if (whole_column != 0) table.span(whole_column, leader) = stretch;
      std::uint32_t next = leader + 1;
      for (; next < end && hit(next).start < stretch.end; ++next)
        stretch.end = std::max(stretch.end, hit(next).end);
      // A group in a lookaround may lie outside. It must stay between the stretches on both sides.
      const Span room{done, next < end ? hit(next).start : kUnset};
      for (std::uint32_t column = 1; column < table.columns; ++column) {
        const Span group = table.span(column, leader);
        const bool survives =
            group.start >= room.start && group.end <= room.end && !is_hit(group, leader + 1, next);
        table.span(column, to + count) = survives ? group : Span{kUnset, kUnset};
      }
      table.span(0, to + count) = stretch;
      table.members[to + count] = table.members[leader];
      done = stretch.end;
      leader = next;
    }
    return count;
  }

  HARROW_INLINE Span hit(std::uint32_t slot) const { return table.span(0, slot); }

  HARROW_INLINE bool is_hit(Span group, std::uint32_t first, std::uint32_t end) const {
    if (group.end == kUnset) return false;
    for (std::uint32_t slot = first; slot < end && hit(slot).start < group.end; ++slot) {
      if (hit(slot).end > group.start) return true;
    }
    return false;
  }
};

}  // namespace harrow::regex
