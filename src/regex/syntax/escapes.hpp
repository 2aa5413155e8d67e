// Escapes that stand for one character. Each function starts just after the backslash, and
// consumes nothing when it returns nothing.
#pragma once

#include <optional>

#include "regex/syntax/cursor.hpp"

namespace harrow::regex {

/// `\n`, `\t` and the like, if the letter is one of `letters`. `\b` is a backspace here.
std::optional<char32_t> take_control_escape(Cursor& cursor, std::string_view letters = "abfnrtv");

/// `\0`, or three octal digits. Other digits are a group's number.
std::optional<char32_t> take_octal_escape(Cursor& cursor);

/// One to three octal digits, which must come next.
char32_t take_octal(Cursor& cursor);

/// These two start after the escape's letter: `count` digits, or any number and a closing brace.
char32_t take_hex(Cursor& cursor, std::size_t count, std::size_t backslash);
char32_t take_braced_hex(Cursor& cursor, std::size_t backslash);

/// Fails at the pattern's end.
void expect_escaped(const Cursor& cursor);
/// For an escape that has been read from `backslash` on.
[[noreturn]] void fail_unknown_escape(const Cursor& cursor, std::size_t backslash);

inline constexpr std::string_view kHexDigits = "0123456789abcdefABCDEF";

constexpr bool is_ascii_letter(char32_t c) { return (c | 32) >= 'a' && (c | 32) <= 'z'; }
constexpr bool is_ascii_digit(char32_t c) { return c >= '0' && c <= '9'; }

}  // namespace harrow::regex
