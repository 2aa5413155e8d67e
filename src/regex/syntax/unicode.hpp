// The named sets of the dialect, and case folding, as Python's `re` has them.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "regex/syntax/char_class.hpp"

namespace harrow::regex {

enum class Repertoire : std::uint8_t { kAscii, kUnicode };

const CharClass& word_class(Repertoire repertoire);
const CharSet& digit_set(Repertoire repertoire);
CharSet space_set(Repertoire repertoire);
CharSet horizontal_space_set(Repertoire repertoire);

/// A general category, a script or `Any`. Case, spaces, hyphens and underscores do not count.
std::optional<CharSet> property_set(std::string_view name);
/// `alpha` and the others of `[[:alpha:]]`, which are ASCII only.
std::optional<CharSet> posix_set(std::string_view name);

/// The set with every character that equals one of its members when case is ignored.
CharSet fold_case(const CharSet& set, Repertoire repertoire);

struct LowerCase {
  char32_t point;
  char32_t lower;
};

/// In order. `re` compares lower cases when a backreference ignores case.
std::span<const LowerCase> lower_cases();

bool is_identifier(std::string_view name);

}  // namespace harrow::regex
