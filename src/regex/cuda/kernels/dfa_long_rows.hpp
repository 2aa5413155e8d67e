// The table DFA with a block for each long row.
//
// The block moves along the row in windows, and each thread takes a piece of the window. A piece
// maps the progress at its start to the progress at its end, and the maps compose. Running a piece
// from every state would waste most of the work, as a DFA soon forgets how it began. So a thread
// guesses its start from the few bytes before its piece, and runs again only if its neighbour ends
// otherwise. Each round settles at least the first wrong guess, and usually all. A thread remembers
// its last two runs, which is enough for patterns that never forget whether they are inside quotes.
#pragma once

#include "regex/cuda/kernels/dfa_rows.hpp"

namespace harrow::regex::cuda {

struct DfaLongRows : DfaSearch {
  static constexpr const char* kName = "dfa_long_rows";

  std::uint32_t piece_bytes;  // at most
  std::uint32_t guess_bytes;

  /// After the tile.
  static constexpr std::uint32_t exchange_bytes(std::uint32_t threads) {
    return threads * sizeof(Progress) + (kWarp + 4) * sizeof(std::uint32_t);
  }

  struct Exchange {
    Progress* ends;              // by thread
    std::uint32_t* warp_counts;  // by warp
    std::uint32_t* first_odd;    // two, for even and odd rounds
  };

  struct PieceRun {
    Progress start;
    Progress end;
    std::uint32_t count;
  };

  template <class Block>
  HARROW_INLINE void operator()(Block& block) const {
    auto* ends = reinterpret_cast<Progress*>(block.shared() + tile_shape.end());
    auto* words = reinterpret_cast<std::uint32_t*>(ends + block.size());
    dfa.with_entries(
        block, block.shared(), [&](const TableDfa::Entry* entries) HARROW_INLINE_LAMBDA {
          for (std::size_t item = block.index(); item < items.count; item += block.count()) {
            search_row(block, entries, {ends, words, words + kWarp}, items[item]);
          }
        });
  }

  template <class Block>
  HARROW_INLINE void search_row(Block& block, const TableDfa::Entry* entries, Exchange exchange,
                                std::uint32_t row) const {
    const std::uint32_t most = only_filters() ? 1 : wanted(row);
    const std::int64_t offset = rows.offset(row);
    Tile tile(block.shared(), tile_shape);
    const std::uint32_t size = tile.text(rows, row).size;
    const std::uint32_t windows = size / (piece_bytes * block.size()) + 1;
    const std::uint32_t piece = size / (windows * block.size()) + 1;
    const DfaRun whole(dfa, entries, tile.text(rows, row));
    std::int64_t budget = whole.budget();
    Progress progress = whole.begin();
    std::uint32_t count = 0;
    for (std::uint32_t window = 0; !progress.is_over() && count < most;
         window += piece * block.size()) {
      tile.start(block, rows, offset + window,
                 offset + std::min(size, window + piece * block.size()));
      tile.await(block);
      const DfaRun run(dfa, entries, tile.text(rows, row));
      const std::uint32_t begin = std::min(window + piece * block.thread(), size + 1);
      const std::uint32_t limit = std::min(begin + piece, size + 1);
      const std::uint32_t lead = std::min(guess_bytes, begin - window);
      // The window's own start is the best guess of what a pattern has seen long before.
      const Progress guess =
          lead == begin - window ? progress : Progress{begin - lead, progress.state, kUnset};
      PieceRun own{guess};
      const std::uint32_t last =
          settle_pieces(block, exchange, run, progress, {begin, limit}, budget, own);
      progress = exchange.ends[last];
      if (block.thread() > last) own.count = 0;
      const std::uint32_t windows_before = count;
      const std::uint32_t before = windows_before + count_before(block, exchange, own.count, count);
      if (!records() || own.count == 0 || before >= most) continue;
      std::int64_t unlimited = INT64_MAX;
      std::uint32_t recorded = 0;
      run.advance(own.start, limit, unlimited,
                  Recorder{*this, row, matches.first_slot(row) + before,
                           std::min(own.count, most - before), recorded});
    }
    if (block.thread() == 0) conclude(row, progress, std::min(count, most));
  }

  /// Runs the pieces until each starts as the one before it ends. `own` comes with the start of the
  /// guess. Returns the last piece that the search reaches.
  template <class Block>
  HARROW_INLINE std::uint32_t settle_pieces(Block& block, Exchange exchange, const DfaRun& run,
                                            Progress first, Span piece, std::int64_t& budget,
                                            PieceRun& own) const {
    const std::uint32_t thread = block.thread();
    PieceRun earlier{{Progress::kFinished, 0, 0}, {Progress::kFinished, 0, 0}, 0};
    own.start = count_ends(run, own.start, piece.start, budget, own.count);
    bool must_run = true;
    bool is_spare = false;
    for (std::uint32_t round = 0;; ++round) {
      if (must_run) {
        own.count = 0;
        own.end = count_ends(run, own.start, piece.end, budget, own.count);
      }
      if (is_spare) trade(own, earlier);
      exchange.ends[thread] = own.end;
      std::uint32_t* first_odd = exchange.first_odd + round % 2;
      if (thread == 0) *first_odd = 2 * block.size() - 1;
      block.barrier();
      const Progress start = thread == 0 ? first : exchange.ends[thread - 1];
      const bool is_wrong = !(start == own.start);
      if (is_wrong || own.end.is_over()) atomic_min(first_odd, 2 * thread + (is_wrong ? 0 : 1));
      block.barrier();
      if (*first_odd % 2 == 1) return *first_odd / 2;
      const bool must_change = is_wrong && !start.is_over();
      const Progress spare =
          round == 0 ? spare_start(block, must_change, start, own.start) : own.start;
      is_spare = !must_change && !(spare == own.start);
      must_run = false;
      if (!must_change && !is_spare) continue;
      trade(own, earlier);
      must_run = is_spare || !(start == own.start);
      own.start = is_spare ? spare : start;
    }
  }

  HARROW_INLINE static void trade(PieceRun& one, PieceRun& other) {
    const PieceRun kept = one;
    one = other;
    other = kept;
  }

  /// While a wrong guess runs again, the rest of its warp has time to spare. They try whichever of
  /// its two states they have not, in case its correction reaches them.
  template <class Block>
  HARROW_INLINE Progress spare_start(Block& block, bool is_wrong, Progress right,
                                     Progress guess) const {
    const std::uint32_t lanes = block.ballot(is_wrong);
    if (lanes == 0) return guess;
    const std::uint32_t states = block.shuffle(right.state << 16 | guess.state, lowest_bit(lanes));
    if (guess.is_over()) return guess;
    return {guess.at, guess.state == states >> 16 ? states & 0xFFFF : states >> 16, kUnset};
  }

  /// The sum of the counts of the threads before this one. Adds the sum of all to `total`.
  template <class Block>
  HARROW_INLINE std::uint32_t count_before(Block& block, Exchange exchange, std::uint32_t count,
                                           std::uint32_t& total) const {
    std::uint32_t sum = sum_through_lane(block, count);
    if (block.thread() % kWarp == kWarp - 1) exchange.warp_counts[block.thread() / kWarp] = sum;
    block.barrier();
    for (std::uint32_t warp = 0; warp < block.size() / kWarp; ++warp) {
      if (warp < block.thread() / kWarp) sum += exchange.warp_counts[warp];
      total += exchange.warp_counts[warp];
    }
    return sum - count;
  }
};

}  // namespace harrow::regex::cuda
