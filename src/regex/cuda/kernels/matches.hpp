// The match table on a device.
#pragma once

#include "regex/cuda/kernels/rows.hpp"
#include "regex/matches/span.hpp"
#include "regex/syntax/semantics.hpp"

namespace harrow::regex::cuda {

/// A match's spans lie in a slot. Where a row has at most one match its slot is the row itself, and
/// means nothing if the count is zero.
struct Matches {
  std::uint32_t* counts;       // by row
  const std::uint64_t* first;  // by row: its first slot. Absent if slots are rows
  std::uint32_t* row_of;       // by slot. Likewise
  SpanView spans;              // column after column
  std::uint32_t slots;
  std::uint32_t columns;   // the whole match, then the query's groups
  std::uint32_t* members;  // by slot, for a set: the pattern that matched

  HARROW_INLINE std::uint32_t first_slot(std::uint32_t row) const {
    return first != nullptr ? first[row] : row;
  }
  HARROW_INLINE std::uint32_t row(std::uint32_t slot) const {
    return first != nullptr ? row_of[slot] : slot;
  }
  HARROW_INLINE bool is_used(std::uint32_t slot) const {
    return first != nullptr || counts[slot] > 0;
  }
  HARROW_INLINE SpanView::reference span(std::uint32_t column, std::uint32_t slot) const {
    return spans[std::size_t{column} * slots + slot];
  }
  HARROW_INLINE Span whole(std::uint32_t slot) const { return span(0, slot); }
  /// Where the text between this match and the one before it begins.
  HARROW_INLINE std::uint32_t gap_start(std::uint32_t row, std::uint32_t slot) const {
    return slot == first_slot(row) ? 0 : span(0, slot - 1).end;
  }
};

/// For patterns whose matches need no search for their starts.
struct KnownStarts {
  bool is_anchored;
  std::uint32_t match_bytes;  // zero if they may differ

  /// `kUnset` for other patterns.
  HARROW_INLINE std::uint32_t of(std::uint32_t end) const {
    return is_anchored ? 0 : match_bytes > 0 ? end - match_bytes : kUnset;
  }
};

/// All spans take two passes, as their number is not known beforehand: `kCount`, then `kAllSpans`.
enum class Pass : std::uint8_t { kPresence, kCount, kFirstSpan, kAllSpans };

/// A part of a long row. See stretches.hpp.
struct Stretch {
  std::uint32_t row;
  std::uint32_t first_of_row;
  Span starts;  // of its matches. The row's last stretch takes in its end
};

struct Stretches {
  const Stretch* list;  // absent if the items are rows
  std::uint32_t margin;
  std::uint32_t* match_counts;
  const std::uint64_t* matches_before;  // absent while they are counted
};

/// What each matcher's kernel is given.
struct Search {
  Rows rows;
  Items items;
  Pass pass;
  Matches matches;
  Queue deferred;
  Stretches stretches;

  HARROW_INLINE bool wants_spans() const { return pass >= Pass::kFirstSpan; }
  /// How many of a row's matches to look for.
  HARROW_INLINE std::uint32_t wanted(std::uint32_t row) const {
    if (pass == Pass::kAllSpans) return matches.counts[row];
    if (!rows.is_valid(row)) return 0;
    return pass == Pass::kCount ? UINT32_MAX : 1;
  }
  HARROW_INLINE void record(std::uint32_t row, std::uint32_t slot, Span span) const {
    matches.span(0, slot) = span;
    if (pass == Pass::kAllSpans) matches.row_of[slot] = row;
  }
  /// Counts start at zero.
  HARROW_INLINE void settle(std::uint32_t row, std::uint32_t count) const {
    if (pass != Pass::kAllSpans && count > 0) matches.counts[row] = count;
  }
};

struct QueueMatchingRows {
  static constexpr const char* kName = "queue_matching_rows";

  const std::uint32_t* counts;
  Queue queue;

  HARROW_INLINE void operator()(std::size_t row) const {
    if (counts[row] > 0) queue.push(row);
  }
};

struct LimitCounts {
  static constexpr const char* kName = "limit_counts";

  const std::uint32_t* counts;
  std::uint32_t most;
  std::uint32_t* limited;

  HARROW_INLINE void operator()(std::size_t row) const {
    limited[row] = std::min(counts[row], most);
  }
};

/// Marks the matches that count, in a table with a slot for each.
struct MarkCounted {
  static constexpr const char* kName = "mark_counted";

  Rows rows;
  Matches matches;
  DroppedMatches dropped;
  std::uint32_t* is_counted;

  HARROW_INLINE void operator()(std::size_t slot) const {
    const std::uint32_t row = matches.row(slot);
    const Span span = matches.whole(slot);
    const bool follows_match =
        slot > matches.first_slot(row) && matches.gap_start(row, slot) == span.start;
    is_counted[slot] =
        span.start < span.end || !dropped.has(span.start, follows_match, rows.text(row).size) ? 1
                                                                                              : 0;
  }
};

/// The next two take the sums of those marks before each slot.
struct CountCounted {
  static constexpr const char* kName = "count_counted";

  const std::uint64_t* first;
  const std::uint64_t* counted_before;
  std::uint32_t* counts;

  HARROW_INLINE void operator()(std::size_t row) const {
    counts[row] = counted_before[first[row + 1]] - counted_before[first[row]];
  }
};

struct KeepCounted {
  static constexpr const char* kName = "keep_counted";

  Matches from;
  const std::uint64_t* counted_before;
  Matches to;

  HARROW_INLINE void operator()(std::size_t slot) const {
    const std::uint32_t kept = counted_before[slot];
    if (counted_before[slot + 1] == kept) return;
    to.row_of[kept] = from.row(slot);
    for (std::uint32_t column = 0; column < from.columns; ++column)
      to.span(column, kept) = Span(from.span(column, slot));
  }
};

/// Fills a table that has a slot for each kept match, and whose counts are set.
struct KeepMatches {
  static constexpr const char* kName = "keep_matches";

  Matches from;
  Matches to;
  bool keeps_last;

  HARROW_INLINE void operator()(std::size_t slot) const {
    if (!from.is_used(slot)) return;
    const std::uint32_t row = from.row(slot);
    const std::uint32_t skipped = keeps_last ? from.counts[row] - to.counts[row] : 0;
    const std::uint32_t place = slot - from.first_slot(row);
    if (place < skipped || place - skipped >= to.counts[row]) return;
    const std::uint32_t kept = to.first_slot(row) + place - skipped;
    to.row_of[kept] = row;
    if (to.members != nullptr) to.members[kept] = from.members[slot];
    for (std::uint32_t column = 0; column < from.columns; ++column) {
      to.span(column, kept) = Span(from.span(column, slot));
    }
  }
};

}  // namespace harrow::regex::cuda
