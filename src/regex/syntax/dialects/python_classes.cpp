#include "regex/syntax/dialects/python_classes.hpp"

#include <set>
#include <variant>

#include "regex/syntax/escapes.hpp"

namespace harrow::regex::python {
namespace {

Repertoire repertoire_of(Flags flags) {
  return (flags & kAscii) != 0 ? Repertoire::kAscii : Repertoire::kUnicode;
}

CharSet space_set(Repertoire repertoire) {
  if (repertoire == Repertoire::kAscii) return from_bounds(U"\t\r  ");
  static const CharSet unicode = category_set("Z") | from_bounds(U"\t\r\x1C\x1F\x85\x85");
  return unicode;
}

CharSet horizontal_space_set(Repertoire repertoire) {
  static const CharSet ascii = from_bounds(U"\t\t  ");
  static const CharSet unicode = ascii | category_set("Zs");
  return repertoire == Repertoire::kAscii ? ascii : unicode;
}

std::optional<CharSet> find_property(std::string_view name) {
  const std::string key = loose(name);
  if (const std::size_t equals = key.find('='); equals != std::string::npos) {
    const std::string property = key.substr(0, equals);
    const std::string value = key.substr(equals + 1);
    if (property == "gc" || property == "generalcategory") return find_category(value);
    return property == "sc" || property == "script" ? find_script(value) : std::nullopt;
  }
  if (key == "any") return CharSet::between(0, kMaxCodePoint);
  if (auto set = find_category(key)) return set;
  return find_script(key);
}

CharSet take_property(Cursor& cursor, Flags flags, std::size_t backslash, KnownProperties& known) {
  const bool negated = cursor.take("{^");
  const std::string name = negated ? std::string(cursor.take_until('}', "a property name"))
                                   : take_property_name(cursor, backslash);
  const CharSet& set = known.get(name, flags, [&] {
    if (const auto found = find_property(name)) return apply_case(*found, flags);
    cursor.fail("unknown property '" + name + "': expected a general category, a script or Any",
                backslash);
  });
  return negated ? ~set : set;
}

std::variant<char32_t, CharSet> take_member(Cursor& cursor, Flags flags, KnownProperties& known) {
  const auto fold = [&](const CharSet& set) { return apply_case(set, flags | kAscii); };
  // Anything else that starts with `[:` is plain characters, as it is to `re`.
  if (auto set = take_posix_class(cursor, fold)) return std::move(*set);
  if (!cursor.take("\\")) return cursor.next();
  if (auto set = take_class_escape(cursor, flags, known)) return std::move(*set);
  return take_character_escape(cursor);
}

}  // namespace

CharSet apply_case(const CharSet& set, Flags flags) {
  return (flags & kIgnoreCase) != 0 ? fold_case(set, repertoire_of(flags)) : set;
}

char32_t take_character_escape(Cursor& cursor) {
  const std::size_t backslash = cursor.offset() - 1;
  expect_escaped(cursor);
  if (const auto control = take_control_escape(cursor, "abefnrtv")) return *control;
  if (cursor.sees_one_of(kOctalDigits)) return take_octal(cursor);
  if (cursor.take("x{")) return take_braced_hex(cursor, backslash);
  if (cursor.take("x")) return take_hex(cursor, 2, backslash);
  if (cursor.take("u")) return take_hex(cursor, 4, backslash);
  if (cursor.take("U")) return take_hex(cursor, 8, backslash);
  if (cursor.take("N")) {
    cursor.fail("\\N{name} is not supported: expected the character itself or \\x{code}",
                backslash);
  }
  const char32_t escaped = cursor.next();
  if (is_ascii_letter(escaped) || is_ascii_digit(escaped)) fail_unknown_escape(cursor, backslash);
  return escaped;
}

std::optional<CharSet> take_class_escape(Cursor& cursor, Flags flags, KnownProperties& known) {
  if (!cursor.sees_one_of("dDsSwWhHpP")) return std::nullopt;
  const std::size_t backslash = cursor.offset() - 1;
  const char32_t letter = cursor.next();
  CharSet set;
  switch (letter | 32) {
    case 'd': set = digit_set(repertoire_of(flags)); break;
    case 's': set = space_set(repertoire_of(flags)); break;
    case 'w': set = word_class(repertoire_of(flags)).set(); break;
    case 'h': set = horizontal_space_set(repertoire_of(flags)); break;
    default: set = take_property(cursor, flags, backslash, known);
  }
  return letter < 'a' ? ~set : set;
}

BracketClass take_bracket_class(Cursor& cursor, Flags flags, KnownProperties& known) {
  const std::size_t bracket = cursor.offset() - 1;
  const bool negated = cursor.take("^");
  const std::size_t first_member = cursor.offset();
  ClassMembers members;
  std::set<std::string_view> spellings;  // of the named sets
  while (cursor.offset() == first_member || !cursor.take("]")) {
    if (cursor.done()) cursor.fail("expected ']' to close this class", bracket);
    const std::size_t start = cursor.offset();
    const std::string_view from_start = cursor.rest();
    const auto low = take_member(cursor, flags, known);
    const auto* first = std::get_if<char32_t>(&low);
    if (cursor.rest().size() > 1 && !cursor.rest().starts_with("-]") && cursor.take("-")) {
      const auto high = take_member(cursor, flags, known);
      const auto* last = std::get_if<char32_t>(&high);
      if (first == nullptr || last == nullptr || *last < *first) fail_bad_range(cursor, start);
      members.add(*first, *last);
    } else if (first != nullptr) {
      members.add(*first, *first);
    } else if (spellings.insert(from_start.substr(0, cursor.offset() - start)).second) {
      members.add({std::get<CharSet>(low)});
    }
  }
  const auto fold = [&](const CharSet& set) { return apply_case(set, flags); };
  return std::move(members).finish(fold).negated_if(negated);
}

}  // namespace harrow::regex::python
