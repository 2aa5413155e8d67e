// Byte positions become character positions. Each match counts only the characters since the match
// before it, and a scan adds those up, so a row with many matches is shared by many threads.
#pragma once

#include "regex/cuda/kernels/matches.hpp"

namespace harrow::regex::cuda {

/// The characters that start in `[at, end)`. Requires that one starts at `at`.
HARROW_INLINE std::uint32_t count_starts(const PlainText& text, std::uint32_t at,
                                         std::uint32_t end) {
  std::uint32_t count = 0;
  while (at < end) {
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
  return count;
}

HARROW_INLINE std::uint32_t next_boundary(const PlainText& text, std::uint32_t at) {
  while (!is_boundary(text, at)) ++at;
  return at;
}

/// Where rows are long, the column's characters are counted beforehand in strides of this many
/// bytes.
inline constexpr std::uint32_t kCountedStride = 512;
/// A row's ends change how the bytes within this distance are read.
inline constexpr std::uint32_t kEdgeBytes = 3;

struct CountCharacters {
  static constexpr const char* kName = "count_characters";

  Rows rows;
  std::uint32_t* counts;

  HARROW_INLINE void operator()(std::size_t stride) const {
    const std::int64_t begin = rows.begin + static_cast<std::int64_t>(stride * kCountedStride);
    const std::uint32_t lead = stride == 0 ? 0 : kEdgeBytes;
    const auto size = static_cast<std::uint32_t>(
        std::min<std::int64_t>(rows.end - begin, kCountedStride + kEdgeBytes));
    const PlainText text{rows.bytes + begin - lead, lead + size};
    counts[stride] = count_starts(text, next_boundary(text, lead), lead + kCountedStride);
  }
};

struct CountedRows : Rows {
  const std::uint64_t* before_stride;  // absent if no row is long

  /// Negative if `to` comes first.
  HARROW_INLINE std::int32_t characters_between(const PlainText& row, std::uint32_t from,
                                                std::uint32_t to) const {
    const std::uint32_t low = std::min(from, to);
    const std::uint32_t high = std::max(from, to);
    std::uint32_t rest = low;
    std::uint32_t characters = 0;
    if (before_stride != nullptr && high - low > 2 * kCountedStride) {
      const std::uint64_t base = row.bytes - bytes - begin;
      const std::uint64_t first = (base + low + kEdgeBytes) / kCountedStride + 1;
      const std::uint64_t last = (base + high - kEdgeBytes) / kCountedStride;
      characters = count_starts(row, low, first * kCountedStride - base) + before_stride[last] -
                   before_stride[first];
      rest = next_boundary(row, last * kCountedStride - base);
    }
    characters += count_starts(row, rest, high);
    return static_cast<std::int32_t>(from <= to ? characters : -characters);
  }
};

/// By slot: the characters from the start of the match before, or of the row. It is -1 for a slot
/// that is not used, which makes it the result of `find` too.
struct MeasureStarts {
  static constexpr const char* kName = "measure_starts";

  CountedRows rows;
  Matches matches;
  std::uint32_t* distances;

  HARROW_INLINE void operator()(std::size_t slot) const {
    const std::uint32_t row = matches.row(slot);
    const std::uint32_t before =
        slot == matches.first_slot(row) ? 0 : matches.span(0, slot - 1).start;
    distances[slot] = matches.is_used(slot) ? rows.characters_between(rows.text(row), before,
                                                                      matches.span(0, slot).start)
                                            : -1;
  }
};

/// By slot, and once more for the last of the offsets at which each slot's spans begin.
struct WriteSpans {
  static constexpr const char* kName = "write_spans";

  CountedRows rows;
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
      starts[first + column] = character += rows.characters_between(text, byte, span.start);
      ends[first + column] = character + rows.characters_between(text, span.start, span.end);
      byte = span.start;
    }
  }
};

struct NotNegative {
  const std::int32_t* values;

  HARROW_INLINE bool operator()(std::size_t index) const { return values[index] >= 0; }
};

}  // namespace harrow::regex::cuda
