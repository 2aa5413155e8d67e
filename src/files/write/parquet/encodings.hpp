// The bytes of a page before compression, as Parquet's specification lays them out.
#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "base/buffer.hpp"

namespace harrow::files {

using PageBytes = Buffer<std::uint8_t>;

/// What starts each data page of a column that may have nulls: which rows have a value.
void append_definition_levels(const arrow::Array& rows, PageBytes& page);

/// RLE_DICTIONARY.
void append_indices(std::span<const std::uint32_t> indices, std::size_t dictionary_size,
                    PageBytes& page);

template <class Number>
std::size_t plain_size(Number /*value*/) {
  return sizeof(Number);
}

inline std::size_t plain_size(std::string_view text) { return sizeof(std::uint32_t) + text.size(); }

template <class Values>
std::size_t total_plain_size(const Values& values) {
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < values.size(); ++i) bytes += plain_size(values[i]);
  return bytes;
}

/// PLAIN: numbers as they are in memory, and each text after its length.
template <class Values>
void append_plain(const Values values, PageBytes& page) {
  std::uint8_t* to = page.extend(total_plain_size(values));
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto value = values[i];
    if constexpr (std::is_arithmetic_v<decltype(value)>) {
      std::memcpy(to, &value, sizeof value);
    } else {
      const auto length = static_cast<std::uint32_t>(value.size());
      std::memcpy(to, &length, sizeof length);
      if (length > 0) std::memcpy(to + sizeof length, value.data(), length);
    }
    to += plain_size(value);
  }
}

}  // namespace harrow::files
