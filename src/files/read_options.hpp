#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "files/format.hpp"

namespace harrow::files {

/// What is left out is found from each file's name and content.
struct ReadOptions {
  std::optional<Format> format;
  std::optional<std::string> encoding;
  std::optional<char> delimiter;
  std::size_t skip_rows = 0;
  bool has_header = true;
  /// Text is read as binary columns, and nothing is taken for an encoding's mark or a CR.
  bool binary = false;
  /// The column to be matched. Its name shows where a CSV file's header is.
  std::optional<std::string> column;
  /// Whether JSON numbers and booleans stay JSON text, so that `1.50` is written as `1.50`.
  bool keeps_json_spelling = false;
};

/// Without the spaces round it, those that do not break included.
std::string_view trimmed_name(std::string_view name);

/// Whether two names differ at most in the spaces round them and in letter case.
bool is_same_name(std::string_view a, std::string_view b);

}  // namespace harrow::files
