// The table DFA with a thread for each row. It finds where matches end, and leaves their starts to
// `FinishMatches`.
#pragma once

#include "regex/cuda/kernels/dfa.hpp"
#include "regex/cuda/kernels/matches.hpp"

namespace harrow::regex::cuda {

struct DfaSearch : Search {
  Dfa dfa;
  /// Whether it defers the rows that match, having no backward table to find their starts with.
  bool only_filters;
  std::uint32_t tile_bytes;

  HARROW_INLINE bool takes_any_end() const { return only_filters || pass == Pass::kPresence; }
  HARROW_INLINE bool records() const { return wants_spans() && !only_filters; }

  HARROW_INLINE Progress count_ends(const DfaRun& run, Progress from, std::uint32_t limit,
                                    std::int64_t& budget, std::uint32_t& count) const {
    const auto add = [&](std::uint32_t) {
      ++count;
      return true;
    };
    return takes_any_end() ? run.advance<true>(from, limit, budget, add)
                           : run.advance<false>(from, limit, budget, add);
  }

  HARROW_INLINE Progress record_ends(const DfaRun& run, Progress from, std::uint32_t limit,
                                     std::int64_t& budget, std::uint32_t row,
                                     std::uint32_t first_slot, std::uint32_t most,
                                     std::uint32_t& count) const {
    return run.advance<false>(from, limit, budget, [&](std::uint32_t end) {
      record(row, first_slot + count, {kUnset, end});
      return ++count < most;
    });
  }

  HARROW_INLINE void conclude(std::uint32_t row, Progress last, std::uint32_t count) const {
    last.at == Progress::kGaveUp || (only_filters && count > 0) ? deferred.push(row)
                                                                : settle(row, count);
  }
};

struct DfaRows : DfaSearch {
  static constexpr const char* kName = "dfa_rows";

  std::uint32_t long_row_bytes;
  Queue long_rows;

  template <class Block>
  HARROW_INLINE void operator()(Block& block) const {
    dfa.with_entries(block, block.shared() + tile_bytes, [&](const TableDfa::Entry* entries) {
      for_each_row(block, rows, items, tile_bytes, [&](std::uint32_t row, const TiledText& text) {
        search_row(entries, row, text);
      });
    });
  }

  HARROW_INLINE void search_row(const TableDfa::Entry* entries, std::uint32_t row,
                                const TiledText& text) const {
    const std::uint32_t most = wanted(row);
    if (most == 0) return;
    if (text.size >= long_row_bytes) return long_rows.push(row);
    const DfaRun run(dfa, entries, text);
    std::uint32_t count = 0;
    std::int64_t budget = run.budget();
    const Progress last = records() ? record_ends(run, run.begin(), text.size + 1, budget, row,
                                                  matches.first_slot(row), most, count)
                                    : count_ends(run, run.begin(), text.size + 1, budget, count);
    conclude(row, last, count);
  }
};

}  // namespace harrow::regex::cuda
