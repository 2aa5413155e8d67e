#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace harrow::files {

enum class Format : std::uint8_t { kText, kTable, kCsv, kTsv, kJsonLines, kParquet, kArrow };

enum class Compression : std::uint8_t { kNone, kGzip, kZstd, kBzip2, kLz4, kXz };

constexpr bool is_columnar(Format format) {
  return format == Format::kParquet || format == Format::kArrow;
}

constexpr bool is_delimited(Format format) {
  return format == Format::kCsv || format == Format::kTsv;
}

Format parse_format(std::string_view name);

/// What the endings of a name such as `out.csv.gz` promise.
struct Endings {
  explicit Endings(std::string_view path);

  /// Throws if they promise something that is not written, since text under them would mislead.
  void check_writable() const;

  std::optional<Format> format;
  Compression compression = Compression::kNone;
  std::string_view unwritable;
};

/// For output that is never compressed. An ending that names no other format is text.
Format format_of_path(std::string_view path);

}  // namespace harrow::files
