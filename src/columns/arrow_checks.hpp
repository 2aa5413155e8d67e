// What can be checked of an Arrow array without reading its rows. The interface does not give the
// sizes of buffers, so the producer is trusted for those.
#pragma once

#include <cstdint>
#include <string_view>

#include "harrow/arrow_abi.h"

namespace harrow::columns {

/// The integer types, signed before unsigned, from one byte to eight.
inline constexpr std::string_view kIndexFormats = "cCsSiIlL";

/// No address space is this large. Below it, arithmetic on lengths and offsets cannot overflow.
inline constexpr std::int64_t kLargestExtent = std::int64_t{1} << 56;

[[noreturn]] void fail_as_malformed(std::string_view problem);

inline void require(bool condition, std::string_view problem) {
  if (!condition) fail_as_malformed(problem);
}

/// Throws `ColumnTypeError`, which says what such a column holds.
[[noreturn]] void refuse_format(std::string_view format);

/// That it is not released, and that its length, offset and count of nulls are possible.
void check_header(const ArrowArray& array);

/// A view array has these and its buffers of text.
enum class BufferCount : std::uint8_t { kExact, kLeast };

/// For an array whose first buffer is validity and whose second has an entry for each row.
void check_buffers(const ArrowArray& array, std::int64_t count, BufferCount rule);

/// The first and the last offset of an array with rows.
void check_extent(std::int64_t first, std::int64_t last, const void* bytes);

}  // namespace harrow::columns
