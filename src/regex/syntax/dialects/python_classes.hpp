// The parts of one of `re`'s patterns that stand for characters, with the flags applied. Each
// starts just after its backslash or bracket.
#pragma once

#include "regex/syntax/dialects/parser.hpp"

namespace harrow::regex::python {

/// Folds case if the flags ask for it.
CharSet apply_case(const CharSet& set, Flags flags);

/// Any escape that is not a class, an assertion or a backreference.
char32_t take_character_escape(Cursor& cursor);

/// `\d`, `\p{..}` and the like.
std::optional<CharSet> take_class_escape(Cursor& cursor, Flags flags, KnownProperties& known);

BracketClass take_bracket_class(Cursor& cursor, Flags flags, KnownProperties& known);

}  // namespace harrow::regex::python
