// How one thread steps a table DFA. It takes a window of eight bytes at a time, and first looks up
// a column for each. A character has its column at its first byte; on its others, and past the
// window's length, the state stays. The steps then have no branch: each shifts its flags into one
// word, which is looked at afterwards. Only four-byte characters and invalid bytes go one by one.
#pragma once

#include "regex/cuda/kernels/tile.hpp"
#include "regex/engines/dense_dfa/dense_dfa.hpp"
#include "regex/engines/dense_dfa/paged_classes.hpp"

namespace harrow::regex::cuda {

/// How characters beyond ASCII, and the row's ends, become columns of the table. See
/// `EquivalenceClasses`.
struct Symbols {
  const std::uint16_t* pages;
  const char32_t* interval_starts;
  const std::uint16_t* interval_symbols;
  std::uint32_t interval_count;
  std::uint32_t edge;
  bool sees_closing_break;
  Newlines newlines;

  /// See `PagedClasses`.
  HARROW_INLINE std::uint32_t paged_column(std::uint32_t prefix, std::uint32_t last) const {
    return pages[pages[prefix] * 64 + last];
  }
  /// Requires a character beyond ASCII.
  HARROW_INLINE std::uint32_t column_of(char32_t point) const {
    if (point < 0x10000) return paged_column(point / 64 + (point < 0x800 ? 0 : 0x800), point % 64);
    std::uint32_t low = 0;
    for (std::uint32_t high = interval_count - 1; low < high;) {
      const std::uint32_t middle = (low + high + 1) / 2;
      interval_starts[middle] <= point ? low = middle : high = middle - 1;
    }
    return DenseDfa::column_of(interval_symbols[low]);
  }
  HARROW_INLINE std::uint32_t closing_column_of(char32_t line_break) const {
    return DenseDfa::column_of(edge + 1 + extended_break_index(line_break));
  }
};

struct Dfa {
  const DenseDfa::Entry* entries;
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
    const DenseDfa::Entry* copy = copy_to_shared(block, shared, entries, bytes);
    block.barrier();
    use(copy);
  }
};

/// A table and a row, for either direction.
class DfaReader {
 public:
  HARROW_INLINE DfaReader(const Dfa& dfa, const DenseDfa::Entry* entries, const TiledText& text)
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
    return entry >> DenseDfa::kFlagBits;
  }
  HARROW_INLINE std::uint32_t entry(std::uint32_t state, std::uint32_t column) const {
    return load_aligned<DenseDfa::Entry>(table_ + DenseDfa::kFirstRow +
                                         (state * dfa_.row_bytes + column));
  }
  HARROW_INLINE std::uint32_t age(std::uint32_t state) const {
    return entry(state, DenseDfa::age_column(dfa_.row_bytes));
  }
  HARROW_INLINE std::uint32_t sequel(std::uint32_t state) const {
    return entry(state, DenseDfa::sequel_column(dfa_.row_bytes));
  }

  /// All ones in the bytes of a window from `length` on, for which the state stays.
  HARROW_INLINE static std::uint64_t padding(std::uint32_t length) {
    return ~std::uint64_t{0} << 8 << 8 * (length - 1);
  }
  struct Columns {
    std::uint32_t of[8];
    std::uint32_t length;  // without a character that the window cuts off; zero if they are no use
  };

  /// The window is zero past its length.
  HARROW_INLINE Columns read_window(std::uint64_t window, std::uint32_t length) const {
    Columns columns{{}, length};
    const std::uint64_t padded = window | padding(length);
    HARROW_UNROLL
    for (std::uint32_t i = 0; i < 8; ++i) columns.of[i] = table_[byte_of(padded, i)];
    if ((window & kHighBits) == 0) return columns;
    std::uint64_t leads = window & window << 1 & kHighBits;
    const std::uint64_t long_leads = leads & window << 2;
    // Each lead must have its continuations, as far as the window goes, and no others may be there.
    if (((window & kHighBits) ^ leads) != (leads << 8 | long_leads << 16)) return {};
    const std::uint64_t cut_off =
        (leads & std::uint64_t{1} << 63) | (long_leads & std::uint64_t{1} << 55);
    leads ^= cut_off;
    if (cut_off != 0) columns.length = cut_off >> 63 != 0 ? 7 : 6;
    // Each lead's place gets the low six bits of its character's first of three bytes, of its last
    // but one and of its last. Of two places one leads at most, so their sum is that one's.
    const std::uint64_t at_leads = (leads >> 1) - (leads >> 7);
    const std::uint64_t at_long = (long_leads >> 1) - (long_leads >> 7);
    const std::uint64_t firsts = window & at_long & at_leads;
    const std::uint64_t middles = ((window >> 8 & at_long) | (window & ~at_long)) & at_leads;
    const std::uint64_t lasts = ((window >> 16 & at_long) | (window >> 8 & ~at_long)) & at_leads;
    std::uint32_t greatest = 0;
    HARROW_UNROLL
    for (std::uint32_t i = 0; i < 8; i += 2) {
      const auto pair = [i](std::uint64_t bytes, std::uint32_t weight) {
        return weigh_bytes(bytes >> i / 4 * 32, weight * 0x0101 << i % 4 * 8);
      };
      const std::uint32_t column =
          dfa_.symbols.paged_column(pair(firsts, 64) + pair(middles, 1), pair(lasts, 1));
      columns.of[i] += column * byte_of(leads >> 7, i);
      columns.of[i + 1] += column * byte_of(leads >> 7, i + 1);
      greatest = std::max(greatest, columns.of[i]);
      greatest = std::max(greatest, columns.of[i + 1]);
    }
    if (greatest == PagedClasses::kInvalid) columns.length = 0;
    return columns;
  }

  /// Returns the steps' flags, the first step's lowest.
  template <Direction kDirection>
  HARROW_INLINE std::uint32_t step_eight(std::uint32_t& state, const Columns& columns) const {
    std::uint32_t flags = 0;
    HARROW_UNROLL
    for (std::uint32_t i = 0; i < 8; ++i) {
      const std::uint32_t next =
          entry(state, columns.of[kDirection == Direction::kForward ? i : 7 - i]);
      flags = funnel(flags, next, DenseDfa::kFlagBits);
      state = state_of(next);
    }
    return flags;
  }

  HARROW_INLINE Read read_character(Character character, std::uint32_t at) const {
    const Symbols& symbols = dfa_.symbols;
    if (character.point < 0x80 && at != closing_) return {table_[character.point], 1};
    return {at == closing_ ? symbols.closing_column_of(character.point)
                           : symbols.column_of(character.point),
            character.length};
  }
  HARROW_INLINE Read read_after(std::uint32_t at) const {
    if (at == text_.size) return {DenseDfa::column_of(dfa_.symbols.edge), 1};
    return read_character(character_at(text_, at), at);
  }
  HARROW_INLINE Read read_before(std::uint32_t at) const {
    if (at == 0) return {DenseDfa::column_of(dfa_.symbols.edge), 0};
    const Character character = character_before(text_, at);
    return read_character(character, at - character.length);
  }

  const Dfa& dfa_;
  const std::uint8_t* table_;
  TiledText text_;
  std::uint32_t closing_;  // where the line break that closes the row is, or the row's end
};

}  // namespace harrow::regex::cuda
