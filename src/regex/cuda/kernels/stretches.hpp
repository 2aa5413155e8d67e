// Long rows for the backtracker and the counters. They are cut where no match can span (see
// analysis/cuts.cpp), and each stretch is searched with a margin as if it were a row.
#pragma once

#include "regex/analysis/cuts.hpp"
#include "regex/cuda/kernels/matches.hpp"

namespace harrow::regex::cuda {

/// By item: sets the short rows aside, and gives each long one its number of stretches.
struct CountStretches {
  static constexpr const char* kName = "count_stretches";

  Search search;
  std::uint32_t long_row_bytes;
  std::uint32_t stretch_bytes;
  std::uint32_t searched;  // so many of each row's stretches, by an earlier round
  std::uint32_t most;
  std::uint32_t* counts;
  Queue short_rows;

  HARROW_INLINE void operator()(std::size_t i) const {
    const std::uint32_t row = search.items[i];
    const std::uint32_t size = search.rows.text(row).size;
    counts[i] = 0;
    if (search.wanted(row) == 0 || (searched > 0 && search.matches.counts[row] > 0)) return;
    if (size < long_row_bytes) {
      if (searched == 0) short_rows.push(row);
    } else if (const std::uint32_t all = size / stretch_bytes + 1; all > searched) {
      counts[i] = std::min(all, most);
    }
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
    const std::uint32_t cut = from == 0 ? 0 : cuts->next_cut(text.bytes, from, limit);
    stretches[i] = {items[item], first, {from == 0 || cut < limit ? cut : kUnset, 0}};
  }
};

/// By stretch: it ends where the next begins. One whose end this round does not reach stays empty.
struct CloseStretches {
  static constexpr const char* kName = "close_stretches";

  Rows rows;
  std::uint32_t stretch_bytes;
  std::uint32_t count;
  Stretch* stretches;

  HARROW_INLINE void operator()(std::size_t i) const {
    Stretch& own = stretches[i];
    if (own.starts.start == kUnset) return;
    std::uint32_t next = i + 1;
    for (; next < count && stretches[next].first_of_row == own.first_of_row; ++next) {
      if (stretches[next].starts.start == kUnset) continue;
      own.starts.end = stretches[next].starts.start;
      return;
    }
    const std::uint32_t size = rows.text(own.row).size;
    if (next - own.first_of_row > size / stretch_bytes) own.starts.end = size + 1;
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
