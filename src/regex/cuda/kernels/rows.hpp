// A column as kernels see it, and lists of its rows.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/plain_text.hpp"
#include "regex/cuda/kernels/block.hpp"

namespace harrow::regex::cuda {

struct Bits {
  const std::uint8_t* bytes = nullptr;  // absent if all are set
  std::size_t first = 0;

  HARROW_INLINE bool operator()(std::size_t index) const {
    return bytes == nullptr || (bytes[(first + index) / 8] >> ((first + index) % 8) & 1) != 0;
  }
};

struct Rows {
  const std::uint8_t* bytes;  // never null
  const void* offsets;
  bool is_wide;
  Bits is_valid;
  std::uint32_t count;
  // The first and the last offset. No byte outside them may be read.
  std::int64_t begin;
  std::int64_t end;

  HARROW_INLINE std::int64_t offset(std::size_t row) const {
    return is_wide ? static_cast<const std::int64_t*>(offsets)[row]
                   : static_cast<const std::int32_t*>(offsets)[row];
  }
  HARROW_INLINE PlainText text(std::size_t row) const {
    const std::int64_t first = offset(row);
    return {bytes + first, static_cast<std::uint32_t>(offset(row + 1) - first)};
  }
  /// The last offset up to `at` whose byte is aligned for a quad. It may be negative.
  HARROW_INLINE std::int64_t aligned(std::int64_t at) const {
    return at - static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(bytes + at) % 16);
  }
  /// Four bytes from any offset, with zeros for those outside the column.
  HARROW_INLINE std::uint32_t word_at_edge(std::int64_t at) const {
    std::uint32_t word = 0;
    HARROW_KEEP_LOOP
    for (std::int64_t i = at + 3; i >= at; --i)
      word = word << 8 | (i >= begin && i < end ? bytes[i] : 0);
    return word;
  }
  HARROW_INLINE Quad quad_at_edge(std::int64_t at) const {
    return {{word_at_edge(at), word_at_edge(at + 4), word_at_edge(at + 8), word_at_edge(at + 12)}};
  }
};

/// The rows or matches that a launch works on.
struct Items {
  const std::uint32_t* list;  // absent for all of them, in order
  std::uint32_t count;

  HARROW_INLINE std::uint32_t operator[](std::size_t i) const {
    return list != nullptr ? list[i] : i;
  }
};

/// Collects items for a later launch, in no order.
struct Queue {
  std::uint32_t* list;
  std::uint32_t* count;

  HARROW_INLINE void push(std::uint32_t item) const { list[atomic_add(count, 1)] = item; }
};

struct Survey {
  std::int64_t begin;
  std::int64_t end;
  std::uint32_t longest;
  std::uint32_t is_malformed;
};

/// Checks the offsets, and measures the rows for the dispatcher.
struct SurveyRows {
  static constexpr const char* kName = "survey_rows";

  Rows rows;
  Survey* survey;  // zeroed

  template <class Block>
  HARROW_INLINE void operator()(Block& block) const {
    const std::size_t first = std::size_t{block.index()} * block.size() + block.thread();
    std::uint64_t longest = 0;
    std::int64_t signs = 0;
    for (std::size_t row = first; row < rows.count;
         row += std::size_t{block.count()} * block.size()) {
      const std::int64_t offset = rows.offset(row);
      const std::uint64_t size = static_cast<std::uint64_t>(rows.offset(row + 1)) - offset;
      signs |= offset | static_cast<std::int64_t>(size);
      longest = std::max(longest, size);
    }
    auto most = static_cast<std::uint32_t>(longest < UINT32_MAX ? longest : UINT32_MAX);
    for (std::uint32_t distance = kWarp / 2; distance > 0; distance /= 2) {
      most = std::max(most, block.shuffle(most, block.thread() % kWarp ^ distance));
    }
    if (block.thread() % kWarp == 0) atomic_max(&survey->longest, most);
    if (signs < 0) atomic_or(&survey->is_malformed, 1);
    if (first > 0) return;
    survey->begin = rows.offset(0);
    survey->end = rows.offset(rows.count);
  }
};

}  // namespace harrow::regex::cuda
