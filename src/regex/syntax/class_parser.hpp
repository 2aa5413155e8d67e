// The parts of a pattern that stand for a set of characters, with the flags applied.
#pragma once

#include <optional>

#include "harrow/regex/flags.hpp"
#include "regex/syntax/cursor.hpp"
#include "regex/syntax/unicode.hpp"

namespace harrow::regex {

constexpr Repertoire repertoire_of(Flags flags) {
  return (flags & kAscii) != 0 ? Repertoire::kAscii : Repertoire::kUnicode;
}

/// Folds case if the flags ask for it.
CharSet apply_case(const CharSet& set, Flags flags);

/// `\d`, `\p{..}` and the like, from just after the backslash.
std::optional<CharSet> take_class_escape(Cursor& cursor, Flags flags);

/// `[...]`, from just after the opening bracket.
CharSet take_bracket_class(Cursor& cursor, Flags flags);

}  // namespace harrow::regex
