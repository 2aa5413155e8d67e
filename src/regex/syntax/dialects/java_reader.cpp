#include "regex/syntax/dialects/java_reader.hpp"

#include "regex/syntax/dialects/java_sets.hpp"
#include "regex/syntax/escapes.hpp"

namespace harrow::regex {

void JavaReader::skip_quote_marks() {
  while (cursor_.take(is_quoted_ ? "\\E" : "\\Q")) is_quoted_ = !is_quoted_;
}

void JavaReader::skip_filler() {
  const Newlines newlines = (flags_ & kUnixLines) != 0 ? Newlines::kLineFeed : Newlines::kExtended;
  for (skip_quote_marks(); (flags_ & kVerbose) != 0 && !is_quoted_; skip_quote_marks()) {
    if (!cursor_.take_while(" \t\n\r\v\f").empty()) continue;
    if (!cursor_.take("#")) return;
    for (; !cursor_.done(); cursor_.next()) {
      const char32_t next = Cursor(cursor_).next();
      if (next == 0 || is_line_break(next, newlines)) break;
      if (cursor_.rest().starts_with("\\Q"))
        cursor_.fail("\\Q in a comment is not supported", cursor_.offset());
    }
  }
}

bool JavaReader::sees(std::string_view signs) {
  skip_filler();
  return !is_quoted_ && cursor_.sees_one_of(signs);
}

std::string JavaReader::take_digits(std::string_view digits, std::size_t most) {
  std::string taken;
  while (taken.size() < most && sees(digits)) taken += static_cast<char>(cursor_.next());
  return taken;
}

std::optional<char32_t> JavaReader::take_literal() {
  if (sees("()|[^$.*+?{") || cursor_.done()) return std::nullopt;
  if (!sees("\\")) return cursor_.next();
  const std::size_t backslash = cursor_.offset();
  cursor_.next();
  if (!cursor_.sees_one_of("123456789ABGRXZbkzdDhHsSvVwWpP")) return take_character_escape();
  cursor_.rewind(backslash);
  return std::nullopt;
}

char32_t JavaReader::take_character_escape() {
  const std::size_t backslash = cursor_.offset() - 1;
  expect_escaped(cursor_);
  if (const auto control = take_control_escape(cursor_, "aefnrtv")) return *control;
  if (cursor_.take("0")) return take_octal_digits(backslash);
  if (cursor_.take("x{")) return take_braced_hex(cursor_, backslash);
  if (cursor_.take("x")) return take_hex(cursor_, 2, backslash);
  if (cursor_.take("u")) return take_utf16(backslash);
  if (cursor_.take("N")) {
    cursor_.fail("\\N{name} is not supported: expected the character itself or \\x{code}",
                 backslash);
  }
  if (cursor_.take("c")) {
    skip_filler();
    if (cursor_.done() || is_quoted_) cursor_.fail("expected a character after \\c", backslash);
    return cursor_.next() ^ 64;
  }
  const char32_t escaped = cursor_.next();
  if (is_ascii_letter(escaped) || is_ascii_digit(escaped)) fail_unknown_escape(cursor_, backslash);
  return escaped;
}

char32_t JavaReader::take_octal_digits(std::size_t backslash) {
  const std::string digits = take_digits(kOctalDigits, sees("0123") ? 3 : 2);
  if (digits.empty()) cursor_.fail("expected octal digits after \\0", backslash);
  return parse_number(digits, 8);
}

/// Two escapes of a surrogate pair are one character.
char32_t JavaReader::take_utf16(std::size_t backslash) {
  const char32_t high = take_hex(cursor_, 4, backslash);
  if (high < 0xD800 || high > 0xDBFF || !sees("\\")) return high;
  const std::size_t second = cursor_.offset();
  const char32_t low = cursor_.take("\\u") ? take_hex(cursor_, 4, second) : 0;
  if (low >= 0xDC00 && low <= 0xDFFF) return 0x10000 + ((high - 0xD800) << 10) + low - 0xDC00;
  cursor_.rewind(second);
  return high;
}

std::optional<CharSet> JavaReader::take_class_escape() {
  if (!cursor_.sees_one_of("dDhHsSvVwWpP")) return std::nullopt;
  const std::size_t backslash = cursor_.offset() - 1;
  const char32_t letter = cursor_.next();
  CharSet set;
  if ((letter | 32) == 'p') {
    const std::string name = take_property_name(cursor_, backslash);
    set = known_.get(name, flags_, [&] {
      if (auto found = java::find_property(name, flags_)) return std::move(*found);
      cursor_.fail("the property '" + name +
                       "' is unknown or not supported: expected one such as Lu, Alpha, IsGreek "
                       "or InGreek",
                   backslash);
    });
  } else {
    set = java::escape_set(letter | 32, flags_);
  }
  return letter < 'a' ? ~set : set;
}

char32_t JavaReader::take_class_character() {
  return take("\\") ? take_character_escape() : cursor_.next();
}

void JavaReader::take_range(ClassMembers& members) {
  const std::size_t start = cursor_.offset();
  // Before a hyphen, `\v` is the vertical tab.
  if (sees("\\") && !cursor_.rest().starts_with("\\v-")) {
    cursor_.next();
    if (auto set = take_class_escape()) return members.add({std::move(*set)});
    cursor_.rewind(start);
  }
  const char32_t first = take_class_character();
  if (sees("-")) {
    const std::size_t hyphen = cursor_.offset();
    cursor_.next();
    skip_quote_marks();
    if (is_quoted_ || !cursor_.sees_one_of("[]")) {
      skip_filler();
      if (cursor_.done()) fail_bad_range(cursor_, start);
      const char32_t last = take_class_character();
      if (last < first) fail_bad_range(cursor_, start);
      return members.add(first, last);
    }
    cursor_.rewind(hyphen);
  }
  // Java folds a single character and a range in different ways.
  if ((flags_ & kIgnoreCase) == 0) return members.add(first, first);
  members.add({java::cases_of(first, flags_), first == '\n'});
}

bool JavaReader::take_and() {
  if (!sees("&")) return false;
  if (cursor_.take("&&")) return true;
  const std::size_t start = cursor_.offset();
  cursor_.next();
  skip_filler();
  if (cursor_.offset() != start + 1)
    cursor_.fail("'&' before a space or a quote is not supported: expected \\&", start);
  cursor_.rewind(start);
  return false;
}

/// What follows `&&`: nested classes, and then perhaps the rest of the class.
CharSet JavaReader::take_intersected(std::size_t bracket, std::uint32_t depth) {
  const std::size_t start = cursor_.offset();
  if (sees("]&")) cursor_.fail("'&&' without members after it is not supported", start - 2);
  CharSet right;
  while (take("[")) right = right | take_bracket_class(depth + 1).set;
  if (!sees("]&")) return right | take_members(bracket, depth + 1).set;
  if (sees("&") && !cursor_.rest().starts_with("&&"))
    cursor_.fail("a single '&' after an intersection is not supported", cursor_.offset());
  return right;
}

BracketClass JavaReader::take_members(std::size_t bracket, std::uint32_t depth) {
  check_class_depth(depth);
  const auto fold = [&](const CharSet& ranges) { return java::cases_of(ranges, flags_); };
  ClassMembers members;
  for (bool is_first = true; !sees("]") || is_first; is_first = false) {
    if (cursor_.done()) cursor_.fail("expected ']' to close this class", bracket);
    if (take("[")) {
      members.add(take_bracket_class(depth + 1));
    } else if (take_and()) {
      const CharSet left = is_first ? CharSet::everything() : std::move(members).finish(fold).set;
      members = {.named = left & take_intersected(bracket, depth)};
    } else {
      take_range(members);
    }
  }
  return std::move(members).finish(fold);
}

BracketClass JavaReader::take_bracket_class(std::uint32_t depth) {
  const std::size_t bracket = cursor_.offset() - 1;
  skip_quote_marks();
  const bool negated = !is_quoted_ && cursor_.take("^");
  BracketClass whole = take_members(bracket, depth);
  cursor_.next();
  return std::move(whole).negated_if(negated);
}

}  // namespace harrow::regex
