#pragma once

#include <cstddef>
#include <string_view>

#include "fields/time_format.hpp"

namespace harrow::fields {

/// How text becomes a value of one type.
struct ValueReader {
  const char* arrow_format;
  std::size_t width;
  /// Returns whether the text was such a value. It is trimmed and not empty, and `kPadding` bytes
  /// after it can be read.
  bool (*read)(std::string_view text, const TimeFormat& format, void* value);
  TimeFormat time_format{};
};

}  // namespace harrow::fields
