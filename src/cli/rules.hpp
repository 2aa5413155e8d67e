#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harrow/regex/flags.hpp"

namespace harrow::cli {

struct Rule {
  std::string name;  // the pattern, unless it is given
  std::string pattern;
  Flags flags = 0;
  std::optional<std::string> replacement;
  std::string place;  // its file and line
};

/// Reads a pattern on each line, or JSON Lines. There is at least one.
std::vector<Rule> read_rules(const std::string& path);

}  // namespace harrow::cli
