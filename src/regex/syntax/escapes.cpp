#include "regex/syntax/escapes.hpp"

#include <string>

#include "base/utf8.hpp"

namespace harrow::regex {
namespace {

constexpr std::string_view kHexDigits = "0123456789abcdefABCDEF";

char32_t take_octal(Cursor& cursor) {
  const std::size_t backslash = cursor.offset() - 1;
  const std::size_t value = parse_number(cursor.take_while(kOctalDigits, 3), 8);
  if (value > 0377) cursor.fail("expected an octal escape no greater than \\377", backslash);
  return static_cast<char32_t>(value);
}

char32_t checked_code_point(const Cursor& cursor, std::string_view digits, std::size_t backslash) {
  const std::size_t value = parse_number(digits, 16);
  if (value > kMaxCodePoint) cursor.fail("expected a code point no greater than 10FFFF", backslash);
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
  const std::string_view digits = cursor.take_while(kHexDigits);
  if (digits.empty() || !cursor.take("}")) {
    cursor.fail("expected hex digits and '}' after \\x{", backslash);
  }
  return checked_code_point(cursor, digits, backslash);
}

}  // namespace

std::optional<char32_t> take_control_escape(Cursor& cursor) {
  constexpr std::string_view kLetters = "abfnrtv";
  constexpr std::string_view kMeanings = "\a\b\f\n\r\t\v";
  if (!cursor.sees_one_of(kLetters)) return std::nullopt;
  return kMeanings[kLetters.find(static_cast<char>(cursor.next()))];
}

std::optional<char32_t> take_octal_escape(Cursor& cursor) {
  const std::string_view digits = Cursor(cursor).take_while(kOctalDigits, 3);
  if (digits.size() < 3 && !digits.starts_with('0')) return std::nullopt;
  return take_octal(cursor);
}

char32_t take_character_escape(Cursor& cursor) {
  const std::size_t backslash = cursor.offset() - 1;
  if (cursor.done()) cursor.fail("expected a character after the backslash", backslash);
  if (const auto control = take_control_escape(cursor)) return *control;
  if (cursor.sees_one_of(kOctalDigits)) return take_octal(cursor);
  if (cursor.take("e")) return 0x1B;
  if (cursor.take("x{")) return take_braced_hex(cursor, backslash);
  if (cursor.take("x")) return take_hex(cursor, 2, backslash);
  if (cursor.take("u")) return take_hex(cursor, 4, backslash);
  if (cursor.take("U")) return take_hex(cursor, 8, backslash);
  if (cursor.take("N")) {
    cursor.fail("\\N{name} is not supported: expected the character itself or \\x{code}",
                backslash);
  }
  const char32_t escaped = cursor.next();
  if (is_ascii_letter(escaped) || escaped == '8' || escaped == '9') {
    cursor.fail("unknown escape " + cursor.since(backslash) +
                    ": expected \\\\ for a backslash that is text",
                backslash);
  }
  return escaped;
}

}  // namespace harrow::regex
