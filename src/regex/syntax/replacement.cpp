#include "regex/syntax/replacement.hpp"

#include <map>

#include "base/utf8.hpp"
#include "regex/syntax/escapes.hpp"

namespace harrow::regex {
namespace {

/// The index is built at the first name, since most templates have none.
class GroupNumbers {
 public:
  explicit GroupNumbers(std::span<const std::string> names) : names_(names) {}

  std::size_t count() const { return names_.size(); }

  /// Past `count` for an unknown name.
  std::size_t of(std::string_view name) {
    if (numbers_.empty()) {
      for (std::size_t i = 0; i < count(); ++i) numbers_.emplace(names_[i], i + 1);
    }
    const auto found = numbers_.find(name);
    return found == numbers_.end() ? count() + 1 : found->second;
  }

 private:
  std::span<const std::string> names_;
  std::map<std::string_view, std::size_t> numbers_;
};

/// Reads what follows the backslash of `\1` or `\g<name>`.
std::uint32_t take_group(Cursor& cursor, GroupNumbers& groups) {
  const bool bracketed = cursor.take("g");
  if (bracketed && !cursor.take("<")) cursor.fail("expected '<' after \\g", cursor.offset());
  const std::size_t start = cursor.offset();
  const std::string name(bracketed ? cursor.take_until('>', "a group name or number")
                                   : cursor.take_while(kDigits, 2));
  const bool is_number = name.find_first_not_of(kDigits) == std::string::npos;
  const std::size_t group = is_number ? parse_number(name) : groups.of(name);
  if (group > groups.count()) {
    cursor.fail("the replacement refers to group " + name + ", which the pattern does not have",
                start);
  }
  return static_cast<std::uint32_t>(group);
}

}  // namespace

Replacement parse_replacement(std::string_view text, std::span<const std::string> group_names) {
  Replacement replacement{.texts = {""}};
  GroupNumbers groups(group_names);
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
      replacement.groups.push_back(take_group(cursor, groups));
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
