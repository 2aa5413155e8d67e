// Long rows for the backtracker and the counters. They are cut where no match can span (see
// plan/cuts.cpp), and each stretch is searched with a margin as if it were a row.
#pragma once

#include "regex/cuda/kernels/matches.hpp"
#include "regex/plan/cuts.hpp"

namespace harrow::regex::cuda {

/// By item: sets the short rows aside, and gives each long one its number of stretches.
struct CountStretches {
  static constexpr const char* kName = "count_stretches";

  Search search;
  std::uint32_t long_row_bytes;
  std::uint32_t stretch_bytes;
  std::uint32_t* counts;
  Queue short_rows;

  HARROW_INLINE void operator()(std::size_t i) const {
    const std::uint32_t row = search.items[i];
    const std::uint32_t size = search.rows.text(row).size;
    counts[i] = 0;
    if (search.wanted(row) == 0) return;
    size < long_row_bytes ? short_rows.push(row) : void(counts[i] = size / stretch_bytes + 1);
  }
};

/// By stretch: it begins at the first cut in its share of the row, and is empty if that has none.
struct CutStretches {
  static constexpr const char* kName = "cut_stretches";

  Rows rows;
  Items items;
  const std::uint64_t* first_stretches;  // by item
  const CutPlan* cuts;
  std::uint32_t stretch_bytes;
  Stretch* stretches;

  HARROW_INLINE void operator()(std::size_t i) const {
    const std::uint32_t item = last_not_above(first_stretches, 0U, items.count - 1, i);
    const auto first = static_cast<std::uint32_t>(first_stretches[item]);
    const PlainText text = rows.text(items[item]);
    const std::uint32_t from = (i - first) * stretch_bytes;
    const std::uint32_t limit = std::min(from + stretch_bytes, text.size);
    Span starts{from == 0 ? 0 : cuts->next_cut(text.bytes, from, limit), limit};
    if (from == 0 || starts.start < limit) {
      starts.end = cuts->next_cut(text.bytes, limit, text.size);
      if (starts.end == text.size) ++starts.end;
    }
    stretches[i] = {items[item], first, starts};
  }
};

/// By item.
struct SettleLongRows {
  static constexpr const char* kName = "settle_long_rows";

  Search search;
  const std::uint64_t* first_stretches;
  const std::uint64_t* matches_before;  // by stretch

  HARROW_INLINE void operator()(std::size_t i) const {
    const std::uint32_t row = search.items[i];
    const std::uint64_t count =
        matches_before[first_stretches[i + 1]] - matches_before[first_stretches[i]];
    search.settle(row, std::min<std::uint64_t>(count, search.wanted(row)));
  }
};

}  // namespace harrow::regex::cuda
