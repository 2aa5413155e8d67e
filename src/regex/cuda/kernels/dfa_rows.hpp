// The table DFA with a thread for each row. It finds where matches end, and leaves their starts to
// `FinishMatches`.
#pragma once

#include "regex/cuda/kernels/dfa_forward.hpp"
#include "regex/cuda/kernels/row_tiles.hpp"

namespace harrow::regex::cuda {

struct DfaSearch : Search {
  Dfa dfa;
  DenseKind kind;
  KnownStarts starts;
  TileShape tile_shape;

  /// Then it defers the rows that match.
  HARROW_INLINE bool only_filters() const {
    return kind == DenseKind::kPresence && pass != Pass::kPresence;
  }
  HARROW_INLINE bool records() const { return wants_spans() && kind == DenseKind::kEnds; }

  struct Recorder {
    static constexpr bool kWantsEnds = true;

    const DfaSearch& search;
    std::uint32_t row;
    std::uint32_t first_slot;
    std::uint32_t most;
    std::uint32_t& count;

    HARROW_INLINE bool is_full() const { return count == most; }
    HARROW_INLINE void add(std::uint32_t end) {
      // `FinishMatches` takes the matches that have no start.
      const std::uint32_t start = search.matches.columns == 1 ? search.starts.of(end) : kUnset;
      search.record(row, first_slot + count++, {start, end});
    }
    HARROW_INLINE void add_each(std::uint32_t at, std::uint32_t flags) {
      for (; flags != 0 && !is_full(); flags &= flags - 1)
        add(at + lowest_bit(flags) / DenseDfa::kFlagBits);
    }
  };

  HARROW_INLINE Progress count_ends(const DfaRun& run, Progress from, std::uint32_t limit,
                                    std::int64_t& budget, std::uint32_t& count) const {
    return kind == DenseKind::kPresence ? run.advance(from, limit, budget, Counter<false>{count})
                                        : run.advance(from, limit, budget, Counter<true>{count});
  }

  HARROW_INLINE void conclude(std::uint32_t row, Progress last, std::uint32_t count) const {
    if (last.at == Progress::kGaveUp || (only_filters() && count > 0)) {
      deferred.push(row);
    } else {
      settle(row, count);
    }
  }
};

struct DfaRows : DfaSearch {
  static constexpr const char* kName = "dfa_rows";

  std::uint32_t long_row_bytes;
  Queue long_rows;

  template <class Block>
  HARROW_INLINE void operator()(Block& block) const {
    dfa.with_entries(
        block, block.shared(), [&](const DenseDfa::Entry* entries) HARROW_INLINE_LAMBDA {
          for_each_row(block, *this, tile_shape, [&](std::uint32_t row, const TiledText& text) {
            search_row(entries, row, text);
          });
        });
  }

  HARROW_INLINE void search_row(const DenseDfa::Entry* entries, std::uint32_t row,
                                const TiledText& text) const {
    if (text.size >= long_row_bytes) return long_rows.push(row);
    const DfaRun run(dfa, entries, text);
    std::uint32_t count = 0;
    std::int64_t budget = run.budget();
    const Progress last =
        records() ? run.advance(run.begin(), text.size + 1, budget,
                                Recorder{*this, row, matches.first_slot(row), wanted(row), count})
                  : count_ends(run, run.begin(), text.size + 1, budget, count);
    conclude(row, last, count);
  }
};

}  // namespace harrow::regex::cuda
