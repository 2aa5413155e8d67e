// Sets apart the rows with a stray mark, which only the backtracker reads rightly. See `Semantics`.
#pragma once

#include "regex/cuda/kernels/rows.hpp"
#include "regex/nfa/class_tables.hpp"

namespace harrow::regex::cuda {

/// A thread for each eight bytes of the column.
struct FindStrayMarks {
  static constexpr const char* kName = "find_stray_marks";
  static constexpr std::uint32_t kBytes = 8;

  Rows rows;
  Classes classes;
  std::uint32_t* has_stray;  // zeroed: by row, and then one for them all

  HARROW_INLINE void operator()(std::size_t index) const {
    const std::int64_t first = rows.begin + static_cast<std::int64_t>(kBytes * index);
    const std::int64_t end = std::min(first + kBytes, rows.end);
    HARROW_KEEP_LOOP
    for (std::int64_t at = first; at < end; ++at) {
      if (rows.bytes[at] < 0xC0) continue;
      const auto left = static_cast<std::uint32_t>(std::min<std::int64_t>(rows.end - at, 4));
      if (!classes.is_mark(character_at(PlainText{rows.bytes + at, left}, 0).point)) continue;
      const std::uint32_t row = row_at(at);
      if (!classes.starts_stray_marks(rows.text(row), at - rows.offset(row))) continue;
      atomic_or(has_stray + row, 1);
      atomic_or(has_stray + rows.count, 1);
    }
  }

  HARROW_INLINE std::uint32_t row_at(std::int64_t at) const {
    const std::uint32_t last = rows.count - 1;
    if (rows.is_wide)
      return last_not_above(static_cast<const std::int64_t*>(rows.offsets), 0U, last, at);
    return last_not_above(static_cast<const std::int32_t*>(rows.offsets), 0U, last,
                          static_cast<std::int32_t>(at));
  }
};

struct SortOutStrayRows {
  static constexpr const char* kName = "sort_out_stray_rows";

  Items items;
  const std::uint32_t* has_stray;
  Queue stray;
  Queue others;

  HARROW_INLINE void operator()(std::size_t i) const {
    (has_stray[items[i]] != 0 ? stray : others).push(items[i]);
  }
};

}  // namespace harrow::regex::cuda
