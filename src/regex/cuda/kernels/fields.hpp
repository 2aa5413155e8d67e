// Fields from groups of text. Each kernel serves all the fields at once.
#pragma once

#include "regex/cuda/kernels/gather.hpp"
#include "scalars/reader.hpp"

namespace harrow::regex::cuda {

/// The groups that can give a field its text.
struct FieldGroups {
  const Rows* groups;
  std::size_t count;

  /// Of the first that is set. It has no bytes if none is.
  HARROW_INLINE PlainText text(std::size_t row) const {
    for (std::size_t i = 0; i < count; ++i) {
      if (groups[i].is_valid(row)) return groups[i].text(row);
    }
    return {};
  }
};

/// By field and row.
struct CutFields {
  static constexpr const char* kName = "cut_fields";

  const FieldGroups* fields;
  std::size_t rows;
  Pieces pieces;

  HARROW_INLINE void operator()(std::size_t i) const {
    const PlainText text = fields[i / rows].text(i % rows);
    pieces.set(i, text.bytes, text.size);
  }
};

struct TypedField {
  FieldGroups source;
  scalars::Reader reader;
  void* values;             // for booleans a bitmap, zeroed
  std::uint32_t* validity;  // zeroed
};

struct FieldSummary {
  std::uint32_t valid_rows;
  /// From the first misfit to the end, so zero if there is none.
  std::uint32_t rows_from_misfit;
};

/// By field and row.
struct ConvertFields {
  static constexpr const char* kName = "convert_fields";

  const TypedField* fields;
  std::size_t rows;
  FieldSummary* summaries;  // zeroed

  HARROW_INLINE void operator()(std::size_t i) const {
    const TypedField& field = fields[i / rows];
    const std::size_t row = i % rows;
    const PlainText whole = field.source.text(row);
    const auto* begin = reinterpret_cast<const char*>(whole.bytes);
    const scalars::Cursor text = scalars::Cursor{begin, begin + whole.size}.trimmed();
    std::uint64_t bits = 0;
    if (!text.is_done() && field.reader.read(text, bits)) {
      atomic_or(field.validity + row / 32, 1U << row % 32);
    } else {
      bits = 0;
      if (!text.is_done()) atomic_max(&summaries[i / rows].rows_from_misfit, rows - row);
    }
    if (field.reader.kind != scalars::Reader::Kind::kBoolean) {
      scalars::store(field.values, row, field.reader.width, bits);
    } else if (bits != 0) {
      atomic_or(static_cast<std::uint32_t*>(field.values) + row / 32, 1U << row % 32);
    }
  }
};

/// By field and part of its bitmap.
struct CountValidFields {
  static constexpr const char* kName = "count_valid_fields";

  const TypedField* fields;
  std::size_t words;
  FieldSummary* summaries;

  HARROW_INLINE void operator()(std::size_t i) const {
    const std::size_t field = i / CountValid::parts_of(words);
    CountValid{fields[field].validity, words,
               &summaries[field].valid_rows}(i % CountValid::parts_of(words));
  }
};

/// By byte of the copy. A bit becomes a byte.
struct CopyAsBytes {
  static constexpr const char* kName = "copy_as_bytes";

  const std::uint8_t* from;
  bool has_bits;
  std::uint8_t* to;

  HARROW_INLINE void operator()(std::size_t i) const { to[i] = has_bits ? Bits{from}(i) : from[i]; }
};

}  // namespace harrow::regex::cuda
