#include "regex/syntax/replacement.hpp"

#include <algorithm>

#include "regex/syntax/escapes.hpp"
#include "regex/syntax/utf8.hpp"

namespace harrow::regex {
namespace {

/// Reads what follows the backslash of `\1` or `\g<name>`.
std::uint32_t take_group(Cursor& cursor, std::span<const std::string> names) {
  const bool bracketed = cursor.take("g");
  if (bracketed && !cursor.take("<")) cursor.fail("expected '<' after \\g", cursor.offset());
  const std::size_t start = cursor.offset();
  const std::string name(bracketed ? cursor.take_until('>', "a group name or number")
                                   : cursor.take_while(kDigits, 2));
  const bool is_number = name.find_first_not_of(kDigits) == std::string::npos;
  const std::size_t group =
      is_number ? parse_number(name) : std::ranges::find(names, name) - names.begin() + 1;
  if (group > names.size()) {
    cursor.fail("the replacement refers to group " + name + ", which the pattern does not have",
                start);
  }
  return static_cast<std::uint32_t>(group);
}

}  // namespace

Replacement parse_replacement(std::string_view text, std::span<const std::string> group_names) {
  Replacement replacement{.texts = {""}};
  for (Cursor cursor(text); !cursor.done();) {
    const std::size_t start = cursor.offset();
    std::string& piece = replacement.texts.back();
    if (cursor.next() != '\\') {
      piece += cursor.since(start);
      continue;
    }
    if (cursor.done()) {
      cursor.fail("expected a character after the replacement's last backslash", start);
    } else if (cursor.take("\\")) {
      piece += '\\';
    } else if (const auto control = take_control_escape(cursor)) {
      append_utf8(piece, *control);
    } else if (const auto octal = take_octal_escape(cursor)) {
      append_utf8(piece, *octal);
    } else if (cursor.sees_one_of("g123456789")) {
      replacement.groups.push_back(take_group(cursor, group_names));
      replacement.texts.emplace_back();
    } else if (is_ascii_letter(cursor.next())) {
      cursor.fail("unknown escape " + cursor.since(start) +
                      " in the replacement: expected \\\\ for a backslash that is text",
                  start);
    } else {
      piece += cursor.since(start);
    }
  }
  return replacement;
}

}  // namespace harrow::regex
