// Byte positions become character positions. Each match counts only the characters since the match
// before it, and a scan adds those up, so a row with many matches is shared by many threads.
#pragma once

#include "regex/cuda/kernels/matches.hpp"

namespace harrow::regex::cuda {

/// Negative if `to` comes first.
HARROW_INLINE std::int32_t characters_between(const PlainText& text, std::uint32_t from,
                                              std::uint32_t to) {
  const std::uint32_t end = std::max(from, to);
  std::int32_t count = 0;
  for (std::uint32_t at = std::min(from, to); at < end;) {
    const bool is_aligned = reinterpret_cast<std::uintptr_t>(text.bytes + at) % 8 == 0;
    if (is_aligned && at + 8 <= end &&
        (load_aligned<std::uint64_t>(text.bytes + at) & 0x8080808080808080) == 0) {
      at += 8;
      count += 8;
    } else {
      at += character_at(text, at).length;
      ++count;
    }
  }
  return from <= to ? count : -count;
}

/// By slot: the characters from the start of the match before, or of the row. It is -1 for a slot
/// that is not used, which makes it the result of `find` too.
struct MeasureStarts {
  static constexpr const char* kName = "measure_starts";

  Rows rows;
  Matches matches;
  std::uint32_t* distances;

  HARROW_INLINE void operator()(std::size_t slot) const {
    const std::uint32_t row = matches.row(slot);
    const std::uint32_t before =
        slot == matches.first_slot(row) ? 0 : matches.span(0, slot - 1).start;
    distances[slot] = matches.is_used(slot)
                          ? characters_between(rows.text(row), before, matches.span(0, slot).start)
                          : -1;
  }
};

/// By slot, and once more for the last of the offsets at which each slot's spans begin.
struct WriteSpans {
  static constexpr const char* kName = "write_spans";

  Rows rows;
  Matches matches;
  const std::uint64_t* summed_distances;
  std::uint64_t* offsets;
  std::int32_t* starts;
  std::int32_t* ends;

  HARROW_INLINE void operator()(std::size_t slot) const {
    const std::size_t first = offsets[slot] = slot * matches.columns;
    if (slot == matches.slots) return;
    const std::uint32_t row = matches.row(slot);
    const PlainText text = rows.text(row);
    std::uint32_t byte = matches.span(0, slot).start;
    auto character = static_cast<std::int32_t>(summed_distances[slot + 1] -
                                               summed_distances[matches.first[row]]);
    for (std::uint32_t column = 0; column < matches.columns; ++column) {
      const Span span = matches.span(column, slot);
      starts[first + column] = ends[first + column] = -1;
      if (span.end == kUnset) continue;
      starts[first + column] = character += characters_between(text, byte, span.start);
      ends[first + column] = character + characters_between(text, span.start, span.end);
      byte = span.start;
    }
  }
};

struct NotNegative {
  const std::int32_t* values;

  HARROW_INLINE bool operator()(std::size_t index) const { return values[index] >= 0; }
};

}  // namespace harrow::regex::cuda
