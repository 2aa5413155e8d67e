#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harrow/regex/dialect.hpp"

namespace harrow::regex {

/// A replacement template: `texts[0]`, then `groups[0]`, `texts[1]` and so on, ending with a text.
struct Replacement {
  std::vector<std::string> texts;
  std::vector<std::uint32_t> groups;
};

/// Throws `PatternError`.
Replacement parse_replacement(std::string_view text, std::span<const std::string> group_names,
                              Dialect dialect = Dialect::kPython);

}  // namespace harrow::regex
