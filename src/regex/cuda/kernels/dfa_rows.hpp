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
    const std::uint32_t first_slot = matches.first_slot(row);
    std::uint32_t count = 0;
    std::int64_t budget = run.budget();
    const Progress last =
        run.advance(run.begin(), text.size + 1, takes_any_end(), budget, [&](std::uint32_t end) {
          if (records()) record(row, first_slot + count, {kUnset, end});
          return ++count < most && !only_filters;
        });
    conclude(row, last, count);
  }
};

}  // namespace harrow::regex::cuda
