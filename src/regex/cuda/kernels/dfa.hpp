// How one thread steps a table DFA. It takes eight bytes at a time. Unless a character among them
// has more than two bytes, the steps have no branch: each shifts its flags into one word, which is
// looked at afterwards. The state stays on a character's other byte, and past the window's length.
#pragma once

#include "regex/cuda/kernels/tile.hpp"
#include "regex/plan/table_dfa.hpp"

namespace harrow::regex::cuda {

/// How characters beyond ASCII, and the row's ends, become columns of the table. See `Alphabet`.
struct Symbols {
  static constexpr std::uint32_t kLeastDirect = 0x800;  // every character of one or two bytes

  const std::uint16_t* direct_columns;
  std::uint32_t direct_count;
  const char32_t* interval_starts;
  const std::uint16_t* interval_symbols;
  std::uint32_t interval_count;
  std::uint32_t edge;
  bool sees_closing_break;
  Newlines newlines;

  HARROW_INLINE std::uint32_t column_of(char32_t point) const {
    if (point < direct_count) return direct_columns[point];
    std::uint32_t low = 0;
    for (std::uint32_t high = interval_count - 1; low < high;) {
      const std::uint32_t middle = (low + high + 1) / 2;
      interval_starts[middle] <= point ? low = middle : high = middle - 1;
    }
    return TableDfa::column_of(interval_symbols[low]);
  }
  HARROW_INLINE std::uint32_t closing_column_of(char32_t line_break) const {
    return TableDfa::column_of(edge + 1 + extended_break_index(line_break));
  }
};

struct Dfa {
  const TableDfa::Entry* entries;
  std::uint32_t bytes;
  std::uint32_t row_bytes;
  std::uint32_t first_state;
  std::uint32_t lead;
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

/// A table and a row, for either direction.
class DfaReader {
 public:
  HARROW_INLINE DfaReader(const Dfa& dfa, const TableDfa::Entry* entries, const TiledText& text)
      : dfa_(dfa),
        table_(reinterpret_cast<const std::uint8_t*>(entries)),
        text_(text),
        closing_(dfa.symbols.sees_closing_break ? closing_break(text, dfa.symbols.newlines)
                                                : text.size) {}

 protected:
  static constexpr std::uint64_t kHighBits = 0x8080808080808080;
  /// Times a flag, it picks that flag of all eight steps.
  static constexpr std::uint32_t kEachStep = 0x11111111;

  struct Read {
    std::uint32_t column;
    std::uint32_t length;
  };

  HARROW_INLINE static std::uint32_t state_of(std::uint32_t entry) {
    return entry >> TableDfa::kFlagBits;
  }
  HARROW_INLINE std::uint32_t entry(std::uint32_t state, std::uint32_t column) const {
    return load_aligned<TableDfa::Entry>(table_ + TableDfa::kFirstRow +
                                         (state * dfa_.row_bytes + column));
  }
  HARROW_INLINE std::uint32_t age(std::uint32_t state) const {
    return entry(state, TableDfa::age_column(dfa_.row_bytes));
  }
  HARROW_INLINE std::uint32_t sequel(std::uint32_t state) const {
    return entry(state, TableDfa::sequel_column(dfa_.row_bytes));
  }

  /// All ones in the bytes of a window from `length` on, for which the state stays.
  HARROW_INLINE static std::uint64_t padding(std::uint32_t length) {
    return ~std::uint64_t{0} << 8 << 8 * (length - 1);
  }
  /// Whether it has only ASCII and whole characters of two bytes.
  HARROW_INLINE static bool has_short_characters(std::uint64_t window) {
    const std::uint64_t leads = window & window << 1 & kHighBits;
    const std::uint64_t not_overlong = (window & 0x1E1E1E1E1E1E1E1E) + 0x7E7E7E7E7E7E7E7E;
    const std::uint64_t unpaired = (window & kHighBits) ^ leads ^ leads << 8;
    return (unpaired | (leads & (window << 2 | ~not_overlong | std::uint64_t{1} << 63))) == 0;
  }

  /// These return the steps' flags, the first step's lowest.
  template <Direction kDirection>
  HARROW_INLINE std::uint32_t step_ascii(std::uint32_t& state, std::uint64_t window,
                                         std::uint32_t length) const {
    const std::uint64_t padded = window | padding(length);
    return step_eight<kDirection>(state,
                                  [&](std::uint32_t i) { return table_[byte_of(padded, i)]; });
  }
  /// A character is read at the first of its bytes in the direction of travel.
  template <Direction kDirection>
  HARROW_INLINE std::uint32_t step_short_characters(std::uint32_t& state, std::uint64_t window,
                                                    std::uint32_t length) const {
    constexpr std::uint32_t kBehind = kDirection == Direction::kForward ? 0 : 1;
    const std::uint64_t padded = window | padding(length);
    const std::uint64_t leads = window & window << 1;
    const auto is_lead = [&](std::uint32_t i) { return i < 7 && (leads >> (8 * i + 7) & 1) != 0; };
    // Of any two bytes one leads at most. A pair without a lead looks up a column that goes unused.
    std::uint32_t pairs[4];
    HARROW_UNROLL
    for (std::uint32_t i = 0; i < 4; ++i) {
      const auto bytes = static_cast<std::uint32_t>(window >> 16 * i) >> (is_lead(2 * i) ? 0 : 8);
      pairs[i] = dfa_.symbols.direct_columns[weigh_bytes(bytes & 0x3F1F, 0x0140)];
    }
    return step_eight<kDirection>(state, [&](std::uint32_t i) {
      const std::uint32_t ascii = table_[byte_of(padded, i)];
      return is_lead(i - kBehind) ? pairs[(i - kBehind) / 2 % 4] : ascii;
    });
  }
  template <Direction kDirection, class ColumnAt>
  HARROW_INLINE std::uint32_t step_eight(std::uint32_t& state, ColumnAt column_at) const {
    std::uint32_t columns[8];
    HARROW_UNROLL
    for (std::uint32_t i = 0; i < 8; ++i)
      columns[i] = column_at(kDirection == Direction::kForward ? i : 7 - i);
    std::uint32_t flags = 0;
    HARROW_UNROLL
    for (const std::uint32_t column : columns) {
      const std::uint32_t next = entry(state, column);
      flags = funnel(flags, next, TableDfa::kFlagBits);
      state = state_of(next);
    }
    return flags;
  }

  HARROW_INLINE Read read_other(Character character, std::uint32_t at) const {
    const Symbols& symbols = dfa_.symbols;
    return {at == closing_ ? symbols.closing_column_of(character.point)
                           : symbols.column_of(character.point),
            character.length};
  }
  HARROW_INLINE Read read_after(std::uint32_t at) const {
    if (at == text_.size) return {TableDfa::column_of(dfa_.symbols.edge), 1};
    return read_other(character_at(text_, at), at);
  }
  HARROW_INLINE Read read_before(std::uint32_t at) const {
    if (at == 0) return {TableDfa::column_of(dfa_.symbols.edge), 0};
    const Character character = character_before(text_, at);
    if (character.point < 0x80 && at <= closing_) return {table_[character.point], 1};
    return read_other(character, at - character.length);
  }

  const Dfa& dfa_;
  const std::uint8_t* table_;
  TiledText text_;
  std::uint32_t closing_;  // where the line break that closes the row is, or the row's end
};

}  // namespace harrow::regex::cuda
