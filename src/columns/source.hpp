// An input column, in the terms that the rest of Harrow reads it in.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "columns/array_data.hpp"

namespace harrow::columns {

/// One row of an Arrow view array. A short row's bytes start at `prefix` and run on.
struct StringView {
  static constexpr std::int32_t kLongestInline = 12;

  std::int32_t length;
  std::uint8_t prefix[4];
  std::int32_t buffer;
  std::int32_t offset;
};

/// The buffers of one array of text. Its offsets and views are checked as they are read.
struct Chunk {
  enum class Layout : std::uint8_t { kOffsets32, kOffsets64, kViews };

  Layout layout{};
  std::size_t rows = 0;
  Validity validity;
  const void* entries = nullptr;  // offsets or views, from this chunk's first row on
  const std::uint8_t* bytes = nullptr;
  std::size_t spare_bytes = 0;  // that can be read after the last row
  std::span<const void* const> view_buffers;
  const std::int64_t* view_buffer_sizes = nullptr;
  std::size_t first_row = 0;  // in the column

  std::int64_t offset(std::size_t row) const {
    const auto* at = static_cast<const std::uint8_t*>(entries);
    return layout == Layout::kOffsets32 ? load_unaligned<std::int32_t>(at + 4 * row)
                                        : load_unaligned<std::int64_t>(at + 8 * row);
  }
  const std::uint8_t* view(std::size_t row) const {
    return static_cast<const std::uint8_t*>(entries) + sizeof(StringView) * row;
  }
};

/// The indices of one dictionary array.
struct IndexChunk {
  std::size_t rows = 0;
  Validity validity;
  const std::uint8_t* indices = nullptr;
  std::size_t index_bytes = 0;
  bool is_signed = false;
  std::size_t dictionary = 0;  // among the source's chunks
};

/// Where a column's buffers are. On a device it is one array, which the host cannot read.
struct Place {
  Device device = Device::kCpu;
  int index = 0;
  void* stream = nullptr;
  void* event = nullptr;
  std::shared_ptr<const DeviceAllocator> allocator;
};

struct Source {
  TextType type;
  /// The text to match. For a dictionary column these are the dictionaries.
  std::vector<Chunk> chunks;
  bool is_dictionary = false;
  std::vector<IndexChunk> index_chunks;
  Place place;
  std::shared_ptr<void> owner;
  std::vector<std::vector<std::uint8_t>> zeros;  // buffers for arrays of the null type

  std::size_t text_rows() const {
    return chunks.empty() ? 0 : chunks.back().first_row + chunks.back().rows;
  }
};

/// For each row of a dictionary column, the row of `values` that its index names.
ArrayData spread_over_indices(const ArrayData& values, const Source& source);

}  // namespace harrow::columns
