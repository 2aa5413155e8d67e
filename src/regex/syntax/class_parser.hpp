// The parts of a pattern that stand for a set of characters, with the flags applied.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "harrow/regex/flags.hpp"
#include "regex/syntax/cursor.hpp"
#include "regex/syntax/unicode.hpp"

namespace harrow::regex {

/// The sets of the properties that a pattern has named, which are slow to build and to fold.
using KnownProperties = std::map<std::pair<std::string, Flags>, CharSet>;

constexpr Repertoire repertoire_of(Flags flags) {
  return (flags & kAscii) != 0 ? Repertoire::kAscii : Repertoire::kUnicode;
}

/// Folds case if the flags ask for it.
CharSet apply_case(const CharSet& set, Flags flags);

/// `\d`, `\p{..}` and the like, from just after the backslash.
std::optional<CharSet> take_class_escape(Cursor& cursor, Flags flags, KnownProperties& known);

struct BracketClass {
  CharSet set;
  /// Whether it takes LF by name, not through a range, a named set or negation.
  bool names_line_feed;
};

/// `[...]`, from just after the opening bracket.
BracketClass take_bracket_class(Cursor& cursor, Flags flags, KnownProperties& known);

}  // namespace harrow::regex
