// The loops that turn a match table into Arrow buffers. All text that they read is padded.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "columns/array_data.hpp"
#include "columns/batch.hpp"
#include "harrow/regex/error.hpp"
#include "regex/matches/match_table.hpp"

namespace harrow::regex {

/// Appends a bit for each count: whether it is above zero.
void append_nonzero(std::span<const std::uint32_t> counts, columns::Bitmap& bits);

/// Appends a bit for each span: whether it is set.
void append_is_set(ConstSpanView spans, columns::Bitmap& bits);

/// Appends a string for each span of the batch's text. An unset span gives an empty one.
void append_pieces(const columns::Batch& batch, ConstSpanView spans, columns::ArrayData& strings);

/// For each row but null ones, the spans before, between and after its matches. `gaps` is padded.
void list_gaps(const columns::Batch& batch, const MatchTable& table, SpanView gaps);

inline void check_replaced_row(std::uint64_t bytes) {
  if (bytes > INT32_MAX) throw LimitError("a replaced row would be past the limit of 2 GiB");
}

/// A replacement whose groups are columns of the match table.
struct Substitution {
  struct Piece {
    std::uint32_t text_offset;
    std::uint32_t text_length;
    std::uint32_t column;  // follows the text; the last piece has none
  };

  Buffer<std::uint8_t> texts;
  std::vector<Piece> pieces;
  /// Whether to ask for the next batch meanwhile, which matching an anchored pattern does not do.
  bool reads_ahead = false;
};

/// Appends each row with its matches replaced. `growth` is scratch.
void append_replaced(const columns::Batch& batch, const MatchTable& table,
                     const Substitution& substitution, Buffer<std::uint32_t>& growth,
                     columns::ArrayData& strings);

}  // namespace harrow::regex
