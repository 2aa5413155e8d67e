#pragma once

#include <algorithm>
#include <string_view>

#include "scalars/cursor.hpp"

namespace harrow::fields {

using scalars::ascii_lower;
using scalars::is_digit;
using scalars::is_space;

constexpr bool is_name_character(char c) {
  return c == '_' || is_digit(c) || scalars::is_letter(c);
}

constexpr std::string_view leading_name(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_name_character)};
}

constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

constexpr bool equals_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, ascii_lower, ascii_lower);
}

/// Where `wanted` first stands outside square brackets, or the text's size.
constexpr std::size_t find_outside_brackets(std::string_view text, char wanted) {
  std::size_t at = 0;
  for (int depth = 0; at < text.size() && (depth > 0 || text[at] != wanted); ++at) {
    depth += static_cast<int>(text[at] == '[') - static_cast<int>(text[at] == ']');
  }
  return at;
}

}  // namespace harrow::fields
