// Steps run on many attempts at once, one step for all of them before the next, so that the cost
// of interpreting a step and of predicting its branches is shared. An attempt is a lane.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "regex/engines/steps/steps.hpp"
#include "regex/matches/match_table.hpp"

namespace harrow::regex {

struct Lane {
  std::uint32_t at;
  std::uint32_t end;  // of its row
  std::uint32_t id;   // its index in the columns of spans
  std::uint32_t row;
};

using Lanes = std::span<Lane>;

/// Moves the lanes that `takes` accepts to the front and returns their number.
template <class Takes>
[[gnu::always_inline]] inline std::size_t partition_lanes(Lanes lanes, Lane* scratch, Takes takes) {
  Lane* taken = lanes.data();
  Lane* left = scratch;
  for (const Lane lane : lanes) {
    const bool is_taken = takes(lane);
    *taken = lane;
    *left = lane;
    taken += is_taken ? 1 : 0;
    left += is_taken ? 0 : 1;
  }
  std::copy(scratch, left, taken);
  return taken - lanes.data();
}

/// Records each lane's position, plus `ahead`, if the slot's group is wanted.
[[gnu::always_inline]] inline void save_positions(Lanes lanes, std::uint32_t slot,
                                                  std::uint32_t ahead, MatchTable& table) {
  const std::uint32_t column = table.column_of(slot / 2);
  if (column == MatchTable::kNoColumn) return;
  const SpanView spans = table.spans(column);
  if (slot % 2 == 0) {
    for (const Lane& lane : lanes) spans[lane.id].start = lane.at + ahead;
  } else {
    for (const Lane& lane : lanes) spans[lane.id].end = lane.at + ahead;
  }
}

}  // namespace harrow::regex
