// Escapes that stand for one character. Each function starts just after the backslash, and
// consumes nothing when it returns nothing.
#pragma once

#include <optional>

#include "regex/syntax/cursor.hpp"

namespace harrow::regex {

/// `\n`, `\t` and the like. `\b` is a backspace here.
std::optional<char32_t> take_control_escape(Cursor& cursor);

/// `\0`, or three octal digits. Other digits are a group's number.
std::optional<char32_t> take_octal_escape(Cursor& cursor);

/// Any escape of a pattern that is not a class, an assertion or a backreference.
char32_t take_character_escape(Cursor& cursor);

constexpr bool is_ascii_letter(char32_t c) { return (c | 32) >= 'a' && (c | 32) <= 'z'; }

}  // namespace harrow::regex
