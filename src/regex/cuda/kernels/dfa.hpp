// The table DFA, as one thread runs it.
#pragma once

#include "regex/cuda/kernels/tile.hpp"
#include "regex/match/span.hpp"
#include "regex/plan/table_dfa.hpp"

namespace harrow::regex::cuda {

/// How characters beyond ASCII, and the row's ends, become symbols. See `Alphabet`.
struct Symbols {
  static constexpr std::uint32_t kLeastDirect = 0x800;  // every character of one or two bytes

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
  /// `found(end)` for each match while that returns true; with `kPresence` once, with any end.
  ///
  /// Both inner loops are flat, so a warp's threads stay together however their matches fall, and
  /// they take their rows' last few bytes together too.
  template <bool kPresence, class Found>
  HARROW_INLINE Progress advance(Progress progress, std::uint32_t limit, std::int64_t& budget,
                                 Found&& found) const {
    const std::uint32_t plain_end = std::min(limit, closing_);
    const std::uint32_t word_end = plain_end > 3 ? plain_end - 3 : 0;
    Stepper<kPresence, Found> stepper{*this, found, budget, progress};
    const std::uint32_t& at = stepper.progress.at;
    while (at < limit) {
      while (at < word_end) {
        step_word(stepper, text_.word(at));
        stepper.react();
      }
      while (at < limit && at >= word_end) {
        stepper.step(read_after(at));
        stepper.react();
      }
    }
    return stepper.progress;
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

  /// Steps only note what they meet, since a dead state stays dead. `react` then deals with it.
  template <bool kPresence, class Found>
  struct Stepper {
    static constexpr std::uint32_t kEndings = TableDfa::kMatched | TableDfa::kRestarted;

    const DfaRun& run;
    Found& found;
    std::int64_t& budget;
    Progress progress;
    std::uint32_t flags = 0;
    bool goes_on = true;

    HARROW_INLINE void step(Read read) {
      const std::uint32_t entry = run.rows_[progress.state * run.dfa_.symbol_count + read.symbol];
      progress.state = entry & TableDfa::kState;
      flags |= entry;
      if constexpr (!kPresence) {
        if ((entry & TableDfa::kMatched) != 0)
          progress.match_end = progress.at | (entry & TableDfa::kEmpty) << 16;
        if ((entry & TableDfa::kRestarted) != 0) {
          progress.match_end = kUnset;
          goes_on = goes_on && found(progress.at);
        }
      }
      progress.at += read.length;
    }

    HARROW_INLINE void react() {
      if (goes_on && (flags & (TableDfa::kDead | (kPresence ? kEndings : 0))) == 0) return;
      const std::uint32_t end = progress.match_end & ~Progress::kIsEmpty;
      if (kPresence && (flags & kEndings) != 0) found(end);
      flags = 0;
      if (kPresence || !goes_on || progress.match_end == kUnset || !found(end)) {
        progress = {Progress::kFinished, 0, 0};
        return;
      }
      budget -= progress.at - end;
      if (budget < 0) {
        progress = {Progress::kGaveUp, 0, 0};
      } else {
        const std::uint32_t behind =
            run.dfa_.symbols.looks_behind ? run.read_before(end).symbol : 0;
        progress = {end, run.start(behind, progress.match_end != end), kUnset};
      }
    }
  };

  /// Takes as many characters as surely lie in the word.
  template <class AnyStepper>
  HARROW_INLINE void step_word(AnyStepper& stepper, std::uint32_t word) const {
    if ((word & 0x80808080) == 0) {
      HARROW_UNROLL
      for (std::uint32_t i = 0; i < 4; ++i) stepper.step(read_ascii(word >> 8 * i & 0xFF));
      return;
    }
    const Symbols& symbols = dfa_.symbols;
    const auto is_short = [&] {
      return (word & 0x80) == 0 || ((word & 0xC0E0) == 0x80C0 && (word & 0x1E) != 0);
    };
    if (!is_short()) {
      const Character character = decode_bytes(
          [word](std::uint32_t i) { return static_cast<std::uint8_t>(word >> 8 * i); }, 4);
      return stepper.step({symbols.of(character.point), character.length});
    }
    HARROW_UNROLL
    for (std::uint32_t i = 0; i < 2; ++i) {
      const bool is_ascii = (word & 0x80) == 0;
      stepper.step(
          {symbols.direct[is_ascii ? word & 0x7F : (word & 0x1F) << 6 | (word >> 8 & 0x3F)],
           is_ascii ? 1U : 2U});
      word >>= is_ascii ? 8 : 16;
      if (!is_short()) return;
    }
  }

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
