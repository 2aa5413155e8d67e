#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harrow/regex/flags.hpp"

namespace harrow::cli {

struct Rule {
  /// Never the pattern, which may be the very text that is to be hidden.
  const std::string& reported_name() const { return name.empty() ? place : name; }

  std::string name;  // may be empty
  std::string pattern;
  Flags flags = 0;
  std::optional<std::string> replacement;
  std::string types;  // as for --types
  std::string place;  // its file and line
};

/// What space at either end of a line of a plain file means. It may be meant, or an editor's slip.
/// Redaction leaves it out, so as to hide what either reading matches.
enum class OuterSpace : std::uint8_t { kKept, kLeftOut };

/// Reads a pattern on each line, or JSON Lines. There is at least one.
std::vector<Rule> read_rules(const std::string& path, OuterSpace outer_space = OuterSpace::kKept);

}  // namespace harrow::cli
