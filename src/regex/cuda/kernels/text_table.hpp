// Several text columns of one length are written as one list of pieces, column after column. So
// they take the same few launches however many they are.
#pragma once

#include "regex/cuda/kernels/gather.hpp"

namespace harrow::regex::cuda {

/// What the host must know of a column.
struct ColumnSummary {
  std::uint64_t first_byte;
  std::uint32_t valid_rows;
};

/// By column and word of its bitmap. One more column is the struct's own.
struct MarkColumns {
  static constexpr const char* kName = "mark_columns";

  Pieces pieces;
  const std::uint64_t* offsets;
  std::size_t rows;
  std::size_t columns;
  const std::uint32_t* counts;  // by row: zero where the struct is null. Absent if it never is
  std::size_t words;            // of each bitmap
  std::uint32_t* bitmaps;
  ColumnSummary* summaries;  // zeroed

  HARROW_INLINE void operator()(std::size_t i) const {
    const std::size_t column = i / words;
    const std::size_t first = i % words * 32;
    std::uint32_t word = 0;
    for (std::size_t row = first; row < rows && row < first + 32; ++row) {
      if (column < columns ? pieces(column * rows + row) : counts == nullptr || counts[row] > 0)
        word |= 1U << row % 32;
    }
    bitmaps[i] = word;
    if (word != 0) atomic_add(&summaries[column].valid_rows, count_bits(word));
    if (first == 0) summaries[column].first_byte = offsets[column * rows];
  }
};

/// Gives each column offsets that start at zero, by column and row.
struct SplitOffsets {
  static constexpr const char* kName = "split_offsets";

  const std::uint64_t* joined;
  std::size_t rows;
  std::size_t stride;  // more than the rows
  bool is_wide;
  void* offsets;

  HARROW_INLINE void operator()(std::size_t i) const {
    const std::uint64_t* own = joined + i / stride * rows;
    const std::uint64_t offset = own[std::min(i % stride, rows)] - own[0];
    if (is_wide) {
      static_cast<std::uint64_t*>(offsets)[i] = offset;
    } else {
      static_cast<std::uint32_t*>(offsets)[i] = offset;
    }
  }
};

}  // namespace harrow::regex::cuda
