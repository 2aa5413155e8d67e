#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "columns/bitmap.hpp"
#include "harrow/regex/array.hpp"
#include "harrow/regex/column.hpp"

namespace harrow::columns {

enum class OffsetWidth : std::uint8_t { k32, k64 };

struct TextType {
  Encoding encoding = Encoding::kUtf8;
  OffsetWidth width = OffsetWidth::k32;
};

/// Of an array of `ArrayKind::kValues`, whose values are in its bytes.
struct ValueFormat {
  const char* arrow_format = nullptr;
  std::size_t width = 0;
};

inline constexpr std::int64_t kNoRow = -1;

/// An Arrow array, first while operations append to its buffers and then as a result.
///
/// While it grows, offsets are 32 bits wide and may wrap around. No row is as long as 2^32, so
/// `finish` can recover the true offsets, and kernels need only one width.
class ArrayData {
 public:
  explicit ArrayData(ArrayKind array_kind, std::shared_ptr<const Allocator> memory = nullptr);
  static ArrayData of_booleans() { return ArrayData(ArrayKind::kBoolean); }
  static ArrayData of_integers() { return ArrayData(ArrayKind::kInteger); }
  static ArrayData of_text(TextType type);
  static ArrayData list_of(ArrayData items);
  static ArrayData struct_of(std::vector<ArrayData> fields);
  ArrayData named(std::string new_name) &&;
  /// An empty array of the same type, with the same allocator or with another.
  ArrayData empty_like() const { return empty_like(allocator); }
  ArrayData empty_like(const std::shared_ptr<const Allocator>& memory) const;

  std::size_t size() const;
  bool is_valid(std::size_t row) const { return validity.empty() || validity[row]; }

  /// Takes away the rows and keeps the room.
  void clear();
  /// Makes room to grow to about `factor` times the present size, if there is memory for that.
  void expect_growth(double factor);
  /// Whether appending `part` would leave the integers, offsets and bytes where they are.
  bool has_room_for(const ArrayData& part) const;
  /// Makes it so, and expects growth by `factor` from then on.
  void make_room_for(const ArrayData& part, double factor);
  /// Widens the offsets that need it. Nothing may be appended afterwards.
  void finish();
  /// Requires `finish`.
  std::size_t offset(std::size_t row) const {
    return text_type.width == OffsetWidth::k64 ? wide_offsets[row] : offsets[row];
  }

  std::shared_ptr<const Allocator> allocator;  // first, so that it outlives the buffers
  ArrayKind kind;
  std::string name;
  TextType text_type;  // a list uses the width too
  ValueFormat value_format;
  Bitmap validity;  // empty if no row is null; a struct's is always complete
  Bitmap booleans;
  Buffer<std::int32_t> integers;
  Buffer<std::uint32_t> offsets;
  Buffer<std::int64_t> wide_offsets;
  Buffer<std::uint8_t> bytes;
  std::vector<ArrayData> children;
};

/// Appends rows of the finished array `from`. `kNoRow` appends a null.
void append_rows(ArrayData& to, const ArrayData& from, std::span<const std::int64_t> rows);

/// A finished list as a struct with a field for each place in the longest row.
ArrayData expand_list(const ArrayData& list);

}  // namespace harrow::columns
