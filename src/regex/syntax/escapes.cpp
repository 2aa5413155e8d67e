#include "regex/syntax/escapes.hpp"

#include <string>

#include "base/utf8.hpp"

namespace harrow::regex {
namespace {

char32_t checked_code_point(const Cursor& cursor, std::string_view digits, std::size_t backslash) {
  const std::size_t value = parse_number(digits, 16);
  if (value > kMaxCodePoint) cursor.fail("expected a code point no greater than 10FFFF", backslash);
  return static_cast<char32_t>(value);
}

}  // namespace

char32_t take_octal(Cursor& cursor) {
  const std::size_t backslash = cursor.offset() - 1;
  const std::size_t value = parse_number(cursor.take_while(kOctalDigits, 3), 8);
  if (value > 0377) cursor.fail("expected an octal escape no greater than \\377", backslash);
  return static_cast<char32_t>(value);
}

char32_t take_hex(Cursor& cursor, std::size_t count, std::size_t backslash) {
  const std::string escape = cursor.since(backslash);
  const std::string_view digits = cursor.take_while(kHexDigits, count);
  if (digits.size() != count) {
    cursor.fail("expected " + std::to_string(count) + " hex digits after " + escape, backslash);
  }
  return checked_code_point(cursor, digits, backslash);
}

char32_t take_braced_hex(Cursor& cursor, std::size_t backslash) {
  const std::string escape = cursor.since(backslash);
  const std::string_view digits = cursor.take_while(kHexDigits);
  if (digits.empty() || !cursor.take("}")) {
    cursor.fail("expected hex digits and '}' after " + escape, backslash);
  }
  return checked_code_point(cursor, digits, backslash);
}

std::optional<char32_t> take_control_escape(Cursor& cursor, std::string_view letters) {
  constexpr std::string_view kLetters = "abefnrtv";
  constexpr std::string_view kMeanings = "\a\b\x1B\f\n\r\t\v";
  if (!cursor.sees_one_of(letters)) return std::nullopt;
  return kMeanings[kLetters.find(static_cast<char>(cursor.next()))];
}

std::optional<char32_t> take_octal_escape(Cursor& cursor) {
  const std::string_view digits = Cursor(cursor).take_while(kOctalDigits, 3);
  if (digits.size() < 3 && !digits.starts_with('0')) return std::nullopt;
  return take_octal(cursor);
}

void expect_escaped(const Cursor& cursor) {
  if (cursor.done()) cursor.fail("expected a character after the backslash", cursor.offset() - 1);
}

void fail_unknown_escape(const Cursor& cursor, std::size_t backslash) {
  cursor.fail(
      "unknown escape " + cursor.since(backslash) + ": expected \\\\ for a backslash that is text",
      backslash);
}

}  // namespace harrow::regex
