// Java's named sets and its way to ignore case. `kUnicode` stands for its `(?U)`.
#pragma once

#include <optional>
#include <string_view>

#include "harrow/regex/flags.hpp"
#include "regex/syntax/unicode.hpp"

namespace harrow::regex::java {

/// The set of `\d`, `\h`, `\s`, `\v` or `\w`.
CharSet escape_set(char32_t letter, Flags flags);
/// The set of `\p{name}`.
std::optional<CharSet> find_property(std::string_view name, Flags flags);

/// For `\b` without `(?U)`: see `Semantics`.
const CharClass& boundary_word_class();
const CharClass& boundary_marks();

/// What a character matches. Java compares in another way where several stand in a row, which shows
/// only for ß.
CharSet cases_of(char32_t point, Flags flags, bool is_in_string = false);
/// What the ranges of a class match.
CharSet cases_of(const CharSet& ranges, Flags flags);

}  // namespace harrow::regex::java
