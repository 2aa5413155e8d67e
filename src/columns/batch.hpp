#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "columns/bitmap.hpp"

namespace harrow::columns {

/// Rows that lie end to end and fit in cache, unless one row alone does not. It is the only form
/// in which matchers and operations see text. `kPadding` bytes after the text can be read.
struct Batch {
  const std::uint8_t* text = nullptr;
  const std::uint32_t* offsets = nullptr;  // rows + 1, from zero, then kOffsetSentinels
  std::uint32_t rows = 0;
  const Bitmap* validity = nullptr;  // absent if no row is null; null rows are empty
  bool is_in_place = false;          // in the column's own buffer, rather than a copy
  std::size_t first_row = 0;         // in the column, where a reader made it
  /// Only for a reader that allows gaps: bytes that belong to no row lie before some, and `offsets`
  /// counts them with the row after. These offsets have each gap as a row of its own.
  const std::uint32_t* gap_offsets = nullptr;
  bool even_rows_are_gaps = false;  // so their answers do not matter

  /// The gaps and the rows in turn, for matchers. No row of it is null.
  Batch with_gaps_as_rows() const {
    return {.text = text,
            .offsets = gap_offsets,
            .rows = 2 * rows,
            .is_in_place = true,
            .even_rows_are_gaps = true};
  }
  std::uint32_t bytes() const { return offsets[rows]; }
  bool is_valid(std::uint32_t row) const { return validity == nullptr || (*validity)[row]; }
};

/// This many offsets of `UINT32_MAX` follow a batch's last, so that searches need no bound.
inline constexpr std::size_t kOffsetSentinels = 16;

/// Storage for a copy of some of a batch's rows.
class BatchSelection {
 public:
  /// Valid until the next call.
  Batch select(const Batch& batch, std::span<const std::uint32_t> rows);

 private:
  Buffer<std::uint8_t> text_;
  Buffer<std::uint32_t> offsets_;
};

}  // namespace harrow::columns
