// Users' text on a terminal.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace harrow {

/// Shows control characters and invalid bytes as escapes.
std::string printable(std::string_view text);

/// Chinese, Japanese and Korean characters and emoji take two columns.
std::size_t display_width(std::string_view text);

}  // namespace harrow
