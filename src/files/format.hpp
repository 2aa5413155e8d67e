#pragma once

#include <cstdint>
#include <string_view>

namespace harrow::files {

enum class Format : std::uint8_t { kText, kTable, kCsv, kTsv, kJsonLines, kParquet, kArrow };

Format parse_format(std::string_view name);

/// By the file's ending. One that names no other format is text.
Format format_of_path(std::string_view path);

}  // namespace harrow::files
