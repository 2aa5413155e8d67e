#include "regex/syntax/class_parser.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <variant>

#include "regex/syntax/escapes.hpp"

namespace harrow::regex {
namespace {

/// One property has endless spellings.
constexpr std::size_t kMostKnownProperties = 256;

CharSet take_property(Cursor& cursor, Flags flags, std::size_t backslash, KnownProperties& known) {
  if (cursor.done()) cursor.fail("expected a property name, as in \\p{Greek}", backslash);
  std::string name;
  bool negated = false;
  if (cursor.take("{")) {
    negated = cursor.take("^");
    name = cursor.take_until('}', "a property name");
  } else {
    append_utf8(name, cursor.next());
  }
  auto found = known.find({name, flags});
  if (found == known.end()) {
    const std::optional<CharSet> set = property_set(name);
    if (!set) {
      cursor.fail("unknown property '" + name + "': expected a general category, a script or Any",
                  backslash);
    }
    if (known.size() == kMostKnownProperties) known.clear();
    found = known.emplace(std::pair(name, flags), apply_case(*set, flags)).first;
  }
  return negated ? ~found->second : found->second;
}

/// Anything else that starts with `[:` is plain characters, as it is to `re`.
std::optional<CharSet> take_posix_class(Cursor& cursor, Flags flags) {
  Cursor ahead = cursor;
  if (!ahead.take("[:")) return std::nullopt;
  const bool negated = ahead.take("^");
  const std::optional<CharSet> set = posix_set(ahead.take_while("abcdefghijklmnopqrstuvwxyz"));
  if (!set || !ahead.take(":]")) return std::nullopt;
  cursor = ahead;
  const CharSet folded = apply_case(*set, flags | kAscii);
  return negated ? ~folded : folded;
}

std::variant<char32_t, CharSet> take_member(Cursor& cursor, Flags flags, KnownProperties& known) {
  if (auto set = take_posix_class(cursor, flags)) return std::move(*set);
  if (!cursor.take("\\")) return cursor.next();
  if (auto set = take_class_escape(cursor, flags, known)) return std::move(*set);
  return take_character_escape(cursor);
}

}  // namespace

CharSet apply_case(const CharSet& set, Flags flags) {
  return (flags & kIgnoreCase) != 0 ? fold_case(set, repertoire_of(flags)) : set;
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
  std::vector<CharRange> written;  // case is folded for these, and not again for named sets
  CharSet named;
  std::set<std::string_view> spellings;  // of the sets in `named`
  while (cursor.offset() == first_member || !cursor.take("]")) {
    if (cursor.done()) cursor.fail("expected ']' to close this class", bracket);
    const std::size_t start = cursor.offset();
    const std::string_view from_start = cursor.rest();
    const auto low = take_member(cursor, flags, known);
    const auto* first = std::get_if<char32_t>(&low);
    if (cursor.rest().size() > 1 && !cursor.rest().starts_with("-]") && cursor.take("-")) {
      const auto high = take_member(cursor, flags, known);
      const auto* last = std::get_if<char32_t>(&high);
      if (first == nullptr || last == nullptr || *last < *first) {
        cursor.fail("bad range " + cursor.since(start) + ": expected two characters in order",
                    start);
      }
      written.push_back({*first, *last});
    } else if (first != nullptr) {
      written.push_back({*first, *first});
    } else if (spellings.insert(from_start.substr(0, cursor.offset() - start)).second) {
      named = named | std::get<CharSet>(low);
    }
  }
  const bool names_line_feed = std::ranges::count(written, CharRange{'\n', '\n'}) > 0;
  const CharSet members = apply_case(CharSet(std::move(written)), flags) | named;
  return {negated ? ~members : members, names_line_feed && !negated};
}

}  // namespace harrow::regex
