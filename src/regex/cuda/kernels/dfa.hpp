// The table DFA, as one thread runs it.
#pragma once

#include "regex/cuda/kernels/tile.hpp"
#include "regex/match/span.hpp"
#include "regex/plan/table_dfa.hpp"

namespace harrow::regex::cuda {

/// How characters beyond ASCII, and the row's ends, become symbols. See `Alphabet`.
struct Symbols {
  const std::uint16_t* direct;
  std::uint32_t direct_count;
  const char32_t* interval_starts;
  const std::uint16_t* interval_symbols;
  std::uint32_t interval_count;
  std::uint32_t edge;
  bool sees_closing_break;
  bool looks_behind;
  Newlines newlines;

  HARROW_INLINE std::uint32_t of(char32_t point) const {
    if (point < direct_count) return direct[point];
    std::uint32_t low = 0;
    for (std::uint32_t high = interval_count - 1; low < high;) {
      const std::uint32_t middle = (low + high + 1) / 2;
      interval_starts[middle] <= point ? low = middle : high = middle - 1;
    }
    return interval_symbols[low];
  }
  HARROW_INLINE std::uint32_t of_closing(char32_t line_break) const {
    return edge + 1 + extended_break_index(line_break);
  }
};

struct Dfa {
  const TableDfa::Entry* entries;
  std::uint32_t bytes;
  std::uint32_t symbol_count;
  bool fits_in_shared;
  Symbols symbols;

  /// Calls `use` with the entries, copied to `shared` if they fit. Each of the two calls is
  /// compiled for its own kind of memory.
  template <class Block, class Use>
  HARROW_INLINE void with_entries(Block& block, std::uint8_t* shared, Use&& use) const {
    if (!fits_in_shared) return use(entries);
    const TableDfa::Entry* copy = copy_to_shared(block, shared, entries, bytes);
    block.barrier();
    use(copy);
  }
};

/// All that the search of a row carries from one position to the next.
struct Progress {
  // Positions that end it.
  static constexpr std::uint32_t kFinished = UINT32_MAX;
  static constexpr std::uint32_t kGaveUp = UINT32_MAX - 1;
  static constexpr std::uint32_t kIsEmpty = 1U << 31;

  std::uint32_t at;
  std::uint32_t state;
  std::uint32_t match_end;  // of the best match so far, with kIsEmpty; or kUnset

  HARROW_INLINE bool is_over() const { return at >= kGaveUp; }
  HARROW_INLINE bool operator==(const Progress& other) const {
    return at == other.at && state == other.state && match_end == other.match_end;
  }
};

class DfaRun {
 public:
  /// A search can read far past its match. A row that is read more often than this goes to the
  /// backtracker, which remembers what failed and so stays linear.
  static constexpr std::int64_t kMostReadings = 16;

  HARROW_INLINE DfaRun(const Dfa& dfa, const TableDfa::Entry* entries, const TiledText& text)
      : dfa_(dfa),
        entries_(entries),
        rows_(entries + TableDfa::kFirstStart + 2 * dfa.symbol_count),
        text_(text),
        closing_(dfa.symbols.sees_closing_break ? closing_break(text, dfa.symbols.newlines)
                                                : text.size) {}

  HARROW_INLINE Progress begin() const { return {0, start(dfa_.symbols.edge, false), kUnset}; }
  HARROW_INLINE std::int64_t budget() const {
    return kMostReadings * (std::int64_t{text_.size} + 1);
  }

  /// Goes on until it reaches `limit`, where the row's edge counts as one more position. It calls
  /// `found(end)` for each match while that returns true. The loop is flat, so that a warp's
  /// threads stay together however their matches fall.
  template <class Found>
  HARROW_INLINE Progress advance(Progress from, std::uint32_t limit, bool takes_any_end,
                                 std::int64_t& budget, Found&& found) const {
    const std::uint32_t stops = TableDfa::kDead | (takes_any_end ? TableDfa::kMatched : 0);
    auto [at, state, match_end] = from;
    while (at < limit) {
      const Read read = read_after(at);
      const std::uint32_t entry = rows_[state * dfa_.symbol_count + read.symbol];
      if ((entry & TableDfa::kMatched) != 0) match_end = at | (entry & TableDfa::kEmpty) << 16;
      at += read.length;
      state = entry & TableDfa::kState;
      if ((entry & stops) == 0) continue;
      const std::uint32_t end = match_end & ~Progress::kIsEmpty;
      if (match_end == kUnset || !found(end)) return {Progress::kFinished, 0, 0};
      if ((budget -= at - end) < 0) return {Progress::kGaveUp, 0, 0};
      at = end;
      state = start(dfa_.symbols.looks_behind ? read_before(at).symbol : 0, match_end != end);
      match_end = kUnset;
    }
    return {at, state, match_end};
  }

  /// For a backward table: where the match that ends at `end` starts, from `least` on.
  HARROW_INLINE std::uint32_t find_start(std::uint32_t least, std::uint32_t end) const {
    std::uint32_t state = start(read_after(end).symbol, false);
    std::uint32_t first = end;
    for (std::uint32_t at = end;;) {
      const Read read = read_before(at);
      const std::uint32_t entry = rows_[state * dfa_.symbol_count + read.symbol];
      if ((entry & TableDfa::kMatched) != 0) first = at;
      if ((entry & TableDfa::kDead) != 0 || at <= least) return first;
      at -= read.length;
      state = entry & TableDfa::kState;
    }
  }

 private:
  struct Read {
    std::uint32_t symbol;
    std::uint32_t length;
  };

  HARROW_INLINE std::uint32_t start(std::uint32_t behind, bool forbids_empty) const {
    return entries_[TableDfa::kFirstStart + 2 * behind + (forbids_empty ? 1 : 0)];
  }
  HARROW_INLINE Read read_ascii(std::uint32_t byte) const {
    return {reinterpret_cast<const std::uint8_t*>(entries_)[byte], 1};
  }
  HARROW_INLINE Read read_other(Character character, std::uint32_t at) const {
    const Symbols& symbols = dfa_.symbols;
    return {at == closing_ ? symbols.of_closing(character.point) : symbols.of(character.point),
            character.length};
  }
  HARROW_INLINE Read read_after(std::uint32_t at) const {
    if (const std::uint32_t byte = at < closing_ ? text_[at] : 0x80; byte < 0x80)
      return read_ascii(byte);
    return at == text_.size ? Read{dfa_.symbols.edge, 1} : read_other(character_at(text_, at), at);
  }
  HARROW_INLINE Read read_before(std::uint32_t at) const {
    if (const std::uint32_t byte = at - 1 < closing_ ? text_[at - 1] : 0x80; byte < 0x80)
      return read_ascii(byte);
    if (at == 0) return {dfa_.symbols.edge, 0};
    const Character character = character_before(text_, at);
    return read_other(character, at - character.length);
  }

  const Dfa& dfa_;
  const TableDfa::Entry* entries_;
  const TableDfa::Entry* rows_;
  TiledText text_;
  std::uint32_t closing_;  // where the line break that closes the row is, or the row's end
};

}  // namespace harrow::regex::cuda
