// Device columns whose rows do not lie end to end are gathered first.
#pragma once

#include "regex/cuda/kernels/gather.hpp"

namespace harrow::regex::cuda {

struct CutViews {
  static constexpr const char* kName = "cut_views";
  static constexpr std::int32_t kLongestInline = 12;

  const std::int32_t* views;  // the length, a prefix, the buffer and the offset
  Bits is_valid;
  const void* const* buffers;
  const std::int64_t* buffer_sizes;
  std::uint32_t buffer_count;
  Pieces pieces;
  std::uint32_t* is_malformed;

  HARROW_INLINE void operator()(std::size_t row) const {
    pieces.set(row, nullptr, 0);
    if (!is_valid(row)) return;
    const std::int32_t* view = views + 4 * row;
    const std::int32_t length = view[0];
    if (length >= 0 && length <= kLongestInline) {
      return pieces.set(row, reinterpret_cast<const std::uint8_t*>(view + 1), length);
    }
    const auto buffer = static_cast<std::uint32_t>(view[2]);
    if (length < 0 || buffer >= buffer_count || buffers[buffer] == nullptr || view[3] < 0 ||
        std::int64_t{view[3]} + length > buffer_sizes[buffer]) {
      return atomic_or(is_malformed, 1);
    }
    pieces.set(row, static_cast<const std::uint8_t*>(buffers[buffer]) + view[3], length);
  }
};

struct CutDictionary {
  static constexpr const char* kName = "cut_dictionary";

  const std::uint8_t* indices;
  std::uint32_t index_bytes;
  bool is_signed;
  Bits is_valid;
  Rows values;
  Pieces pieces;
  std::uint32_t* is_malformed;

  HARROW_INLINE void operator()(std::size_t row) const {
    pieces.set(row, nullptr, 0);
    if (!is_valid(row)) return;
    std::uint64_t index = 0;
    for (std::uint32_t i = index_bytes; i-- > 0;)
      index = index << 8 | indices[row * index_bytes + i];
    if (index >= values.count || (is_signed && index >> (8 * index_bytes - 1) != 0)) {
      return atomic_or(is_malformed, 1);
    }
    if (values.is_valid(index)) pieces.set(row, values.text(index).bytes, values.text(index).size);
  }
};

struct CutWholeRows {
  static constexpr const char* kName = "cut_whole_rows";

  Rows rows;
  Pieces pieces;

  HARROW_INLINE void operator()(std::size_t row) const {
    const PlainText text = rows.is_valid(row) ? rows.text(row) : PlainText{};
    pieces.set(row, text.bytes, text.size);
  }
};

}  // namespace harrow::regex::cuda
