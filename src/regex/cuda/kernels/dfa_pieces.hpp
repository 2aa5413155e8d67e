// The table DFA with several threads for each row. A block takes one long row, or a group of
// middling ones. It cuts them into pieces, and takes a window of as many pieces as it has threads.
//
// A piece maps the progress at its start to the progress at its end, and the maps compose. Running
// a piece from every state would waste most of the work, as a DFA soon forgets how it began. So a
// thread guesses its start from the few bytes before its piece, and runs again only if its
// neighbour ends otherwise. Each round settles at least the first wrong guess of each row, and
// usually all. A thread remembers its last two runs, which is enough for patterns that never forget
// whether they are inside quotes.
#pragma once

#include "regex/cuda/kernels/dfa_rows.hpp"

namespace harrow::regex::cuda {

struct DfaPieces : DfaSearch {
  static constexpr const char* kName = "dfa_pieces";

  std::uint32_t rows_per_group;  // no more than the block's threads
  std::uint32_t piece_bytes;     // at most
  std::uint32_t guess_bytes;
  std::uint32_t long_row_bytes;  // such rows are set aside, unless a group is one row
  Queue long_rows;

  /// What a window leaves to the next.
  struct Carry {
    Progress progress;  // of its last row
    std::uint32_t count;
    std::uint32_t next_piece;
  };
  struct alignas(16) Board {
    std::int64_t window_begin;
    std::int64_t window_end;
    Carry carry;
    std::uint32_t unsettled_round;  // the latest
    std::uint32_t warp_sums[kWarp];
  };
  /// In shared memory after the tile. The arrays go by thread.
  struct Exchange {
    Board& board;
    Progress* ends;
    std::uint32_t* first_odd;  // at a row's opener
    std::uint32_t* sums;
    std::uint32_t* first_pieces;  // by member of the group, and one more
  };
  static constexpr std::uint32_t exchange_bytes(std::uint32_t threads) {
    return sizeof(Board) + threads * sizeof(Progress) + (3 * threads + 1) * sizeof(std::uint32_t);
  }

  struct Piece {
    std::uint32_t row;
    Span span;
    std::uint32_t opener;  // the first and the last thread of its row in the window
    std::uint32_t closer;
    std::uint32_t opened_at;
    std::uint32_t next_row_piece;
  };
  struct PieceRun {
    Progress start;
    Progress end;
    std::uint32_t count;
  };

  template <class Block>
  HARROW_INLINE void operator()(Block& block) const {
    auto* board = reinterpret_cast<Board*>(block.shared() + tile_shape.end());
    auto* ends = reinterpret_cast<Progress*>(board + 1);
    auto* words = reinterpret_cast<std::uint32_t*>(ends + block.size());
    const Exchange exchange{*board, ends, words, words + block.size(), words + 2 * block.size()};
    dfa.with_entries(
        block, block.shared(), [&](const DenseDfa::Entry* entries) HARROW_INLINE_LAMBDA {
          for (std::size_t first = std::size_t{block.index()} * rows_per_group; first < items.count;
               first += std::size_t{block.count()} * rows_per_group) {
            const std::uint32_t pieces = cut_rows(block, exchange, first);
            std::int64_t budget = 0;
            for (Carry carry{}; carry.next_piece < pieces; carry = board->carry)
              search_window(block, entries, exchange, first, pieces, carry, budget);
          }
        });
  }

  /// Returns how many pieces the group has.
  template <class Block>
  HARROW_INLINE std::uint32_t cut_rows(Block& block, const Exchange& exchange,
                                       std::size_t first) const {
    const std::uint32_t thread = block.thread();
    std::uint32_t pieces = 0;
    if (thread < rows_per_group && first + thread < items.count &&
        wanted(items[first + thread]) > 0) {
      const std::uint32_t size = rows.text(items[first + thread]).size;
      pieces = size / piece_bytes + 1;
      if (rows_per_group == 1) {
        pieces = (pieces + block.size() - 1) / block.size() * block.size();
      } else if (size >= long_row_bytes) {
        long_rows.push(items[first + thread]);
        pieces = 0;
      }
    }
    block.barrier();
    exchange.first_pieces[thread + 1] = pieces + sum_before(block, exchange, pieces);
    if (thread == 0) exchange.first_pieces[0] = 0;
    block.barrier();
    return exchange.first_pieces[rows_per_group];
  }

  /// Past the group's last piece it is empty, and a row of its own.
  template <class Block>
  HARROW_INLINE Piece find_piece(Block& block, const Exchange& exchange, std::size_t first,
                                 std::uint32_t pieces, std::uint32_t number) const {
    const std::uint32_t thread = block.thread();
    const std::uint32_t member =
        last_not_above(exchange.first_pieces, 0U, rows_per_group - 1, std::min(number, pieces - 1));
    const std::uint32_t row = items[first + member];
    const std::uint32_t positions = rows.text(row).size + 1;
    const std::uint32_t end = exchange.first_pieces[member + 1];
    if (number >= pieces) return {row, {positions, positions}, thread, thread, positions, end};
    const std::uint32_t index = number - exchange.first_pieces[member];
    const std::uint32_t length = (positions - 1) / (end - exchange.first_pieces[member]) + 1;
    const auto start_of = [&](std::uint32_t piece) {
      return static_cast<std::uint32_t>(
          std::min<std::uint64_t>(std::uint64_t{piece} * length, positions));
    };
    const std::uint32_t earlier = std::min(index, thread);
    return {row,
            {start_of(index), start_of(index + 1)},
            thread - earlier,
            std::min(thread + (end - 1 - number), block.size() - 1),
            start_of(index - earlier),
            end};
  }

  template <class Block>
  HARROW_INLINE void search_window(Block& block, const DenseDfa::Entry* entries,
                                   const Exchange& exchange, std::size_t first,
                                   std::uint32_t pieces, Carry carry, std::int64_t& budget) const {
    const std::uint32_t thread = block.thread();
    const std::uint32_t number = carry.next_piece + thread;
    Piece piece = find_piece(block, exchange, first, pieces, number);
    Board& board = exchange.board;
    if (thread == 0) board.window_begin = rows.offset(piece.row) + piece.span.start;
    if (thread == block.size() - 1) board.window_end = rows.offset(piece.row) + piece.span.end;
    block.barrier();
    Tile tile(block.shared(), tile_shape);
    tile.start(block, rows, board.window_begin, board.window_end);
    tile.await(block);

    const TiledText text = tile.text(rows, piece.row);
    piece.span = {past_continuations(text, piece.span.start),
                  past_continuations(text, piece.span.end)};
    const DfaRun run(dfa, entries, text);
    if (piece.opened_at == 0) carry = {run.begin(), 0, carry.next_piece};
    if (piece.opened_at == 0 || rows_per_group > 1) budget = run.budget();
    if (number >= pieces) carry.progress = {Progress::kFinished, 0, 0};
    // The row's first progress in the window is the best guess of what it has seen long before.
    const Progress guess =
        thread == piece.opener || piece.span.start - piece.opened_at <= guess_bytes
            ? carry.progress
            : Progress{std::min(past_continuations(text, piece.span.start - guess_bytes),
                                piece.span.start),
                       carry.progress.state, kUnset};
    PieceRun own{guess};
    const std::uint32_t last =
        settle_pieces(block, exchange, run, carry.progress, piece, budget, own);
    if (thread > last) own.count = 0;
    exchange.sums[thread] = sum_before(block, exchange, own.count);
    block.barrier();
    const std::uint32_t before = carry.count + exchange.sums[thread] - exchange.sums[piece.opener];
    const std::uint32_t most = only_filters() ? 1 : wanted(piece.row);
    if (thread == last) {
      const bool is_done = own.end.is_over() || before + own.count >= most;
      if (is_done && number < pieces)
        conclude(piece.row, own.end, std::min(before + own.count, most));
      const std::uint32_t next = carry.next_piece + block.size();
      if (piece.closer == block.size() - 1)
        board.carry = {own.end, before + own.count,
                       is_done ? std::max(next, piece.next_row_piece) : next};
    }
    if (records() && own.count > 0 && before < most) {
      std::int64_t unlimited = INT64_MAX;
      std::uint32_t recorded = 0;
      run.advance(own.start, piece.span.end, unlimited,
                  Recorder{*this, piece.row, matches.first_slot(piece.row) + before,
                           std::min(own.count, most - before), recorded});
    }
    block.barrier();
  }

  /// Runs the pieces until each starts as the one before it ends. `own` comes with the start of the
  /// guess. Returns the last thread that the search of this one's row reaches.
  template <class Block>
  HARROW_INLINE std::uint32_t settle_pieces(Block& block, const Exchange& exchange,
                                            const DfaRun& run, Progress first, const Piece& piece,
                                            std::int64_t& budget, PieceRun& own) const {
    const std::uint32_t thread = block.thread();
    std::uint32_t& first_odd = exchange.first_odd[piece.opener];
    PieceRun earlier{{Progress::kFinished, 0, 0}, {Progress::kFinished, 0, 0}, 0};
    own.start = count_ends(run, own.start, piece.span.start, budget, own.count);
    bool must_run = true;
    bool is_spare = false;
    for (std::uint32_t round = 1;; ++round) {
      if (must_run) {
        own.count = 0;
        own.end = count_ends(run, own.start, piece.span.end, budget, own.count);
      }
      if (is_spare) trade(own, earlier);
      exchange.ends[thread] = own.end;
      if (thread == piece.opener) first_odd = 2 * piece.closer + 1;
      if (thread == 0 && round == 1) exchange.board.unsettled_round = 0;
      block.barrier();
      const Progress start = thread == piece.opener ? first : exchange.ends[thread - 1];
      const bool is_wrong = !(start == own.start);
      if (is_wrong || own.end.is_over()) atomic_min(&first_odd, 2 * thread + (is_wrong ? 0 : 1));
      block.barrier();
      const std::uint32_t odd = first_odd;
      const bool is_settled = odd % 2 == 1;
      if (odd == 2 * thread) atomic_max(&exchange.board.unsettled_round, round);
      block.barrier();
      if (exchange.board.unsettled_round < round) return odd / 2;
      const bool must_change = !is_settled && is_wrong && !start.is_over();
      const Progress spare =
          round == 1 ? spare_start(block, must_change, start, own.start) : own.start;
      is_spare = !is_settled && !must_change && !(spare == own.start);
      must_run = false;
      if (!must_change && !is_spare) continue;
      trade(own, earlier);
      must_run = is_spare || !(start == own.start);
      own.start = is_spare ? spare : start;
    }
  }

  /// A window that begins or ends inside a character would be read slowly.
  HARROW_INLINE static std::uint32_t past_continuations(const TiledText& text, std::uint32_t at) {
    const std::uint32_t limit = at == 0 ? 0 : std::min(at + 3, text.size);
    HARROW_KEEP_LOOP
    while (at < limit && is_continuation(text[at])) ++at;
    return at;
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

  /// The sum of the values of the threads before this one. A barrier must lie between two calls.
  template <class Block>
  HARROW_INLINE std::uint32_t sum_before(Block& block, const Exchange& exchange,
                                         std::uint32_t value) const {
    std::uint32_t* warp_sums = exchange.board.warp_sums;
    std::uint32_t sum = sum_through_lane(block, value);
    if (block.thread() % kWarp == kWarp - 1) warp_sums[block.thread() / kWarp] = sum;
    block.barrier();
    HARROW_KEEP_LOOP
    for (std::uint32_t warp = 0; warp < block.thread() / kWarp; ++warp) sum += warp_sums[warp];
    return sum - value;
  }
};

}  // namespace harrow::regex::cuda
