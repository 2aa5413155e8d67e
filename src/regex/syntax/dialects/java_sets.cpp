#include "regex/syntax/dialects/java_sets.hpp"

#include <algorithm>
#include <initializer_list>

#include "regex/syntax/dialects/parser.hpp"

namespace harrow::regex::java {
namespace {

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

CharSet all_code_points() { return CharSet::between(0, kMaxCodePoint); }

/// When case is ignored, each of the three cases stands for them all.
CharSet letter_case_set(std::string_view key, bool ignores_case) {
  if (ignores_case) return binary_set("Lowercase") | binary_set("Uppercase") | category_set("Lt");
  return key == "titlecase" ? category_set("Lt") : binary_set(key);
}

CharSet graphic_set() {
  return all_code_points() -
         (category_set("Z") | category_set("Cc") | category_set("Cs") | category_set("Cn"));
}

/// The POSIX names as `(?U)` has them.
std::optional<CharSet> find_unicode_posix_set(const std::string& key, bool ignores_case) {
  if (key == "alpha") return binary_set("Alphabetic");
  if (key == "lower" || key == "upper") return letter_case_set(key, ignores_case);
  if (key == "space") return binary_set("White_Space");
  if (key == "punct") return category_set("P");
  if (key == "xdigit") return category_set("Nd") | binary_set("Hex_Digit");
  if (key == "alnum") return category_set("Nd") | binary_set("Alphabetic");
  if (key == "cntrl") return category_set("Cc");
  if (key == "digit") return category_set("Nd");
  if (key == "blank") return category_set("Zs") | CharSet::of('\t');
  if (key == "graph") return graphic_set();
  if (key == "print") return graphic_set() | category_set("Zs");
  return std::nullopt;
}

/// The names that follow `Is`.
std::optional<CharSet> find_unicode_set(const std::string& key, bool ignores_case) {
  if (is_among(key, {"alphabetic", "ideographic", "joincontrol", "noncharactercodepoint",
                     "whitespace"})) {
    return binary_set(key);
  }
  if (is_among(key, {"lowercase", "uppercase", "titlecase"}))
    return letter_case_set(key, ignores_case);
  if (is_among(key, {"control", "letter", "punctuation"})) return find_category(key);
  if (key == "assigned") return all_code_points() - category_set("Cn");
  if (key == "word") return standard_word_class().set();
  return find_unicode_posix_set(key == "hexdigit" ? "xdigit" : key, ignores_case);
}

/// The names that follow `java`, for the methods of `Character`.
std::optional<CharSet> find_method_set(const std::string& key, bool ignores_case) {
  if (is_among(key, {"alphabetic", "ideographic", "letter", "digit", "lowercase", "uppercase",
                     "titlecase"})) {
    return find_unicode_set(key, ignores_case);
  }
  if (key == "defined") return find_unicode_set("assigned", false);
  if (key == "letterordigit") return category_set("L") | category_set("Nd");
  if (key == "spacechar") return category_set("Z");
  if (key == "isocontrol") return category_set("Cc");
  if (key == "mirrored") return binary_set("Bidi_Mirrored");
  if (key == "whitespace") {
    return (category_set("Z") - from_bounds(U"\xA0\xA0\u2007\u2007\u202F\u202F")) |
           from_bounds(U"\t\r\x1C\x1F");
  }
  CharSet ignorable = (category_set("Cc") - from_bounds(U"\t\r\x1C\x1F")) | category_set("Cf");
  if (key == "identifierignorable") return ignorable;
  CharSet start = category_set("L") | category_set("Nl") | category_set("Sc") | category_set("Pc");
  if (key == "javaidentifierstart") return start;
  if (key == "javaidentifierpart")
    return start | ignorable | category_set("Nd") | category_set("Mn") | category_set("Mc");
  return std::nullopt;
}

/// Categories by their short names, the POSIX names for ASCII, and a few of Java's own.
std::optional<CharSet> find_plain_set(std::string_view name, bool ignores_case) {
  if (name.starts_with("java")) return find_method_set(loose(name.substr(4)), ignores_case);
  if (name == "all") return all_code_points();
  if (name == "L1") return CharSet::between(0, 0xFF);
  if (name == "LD") return category_set("L") | category_set("Nd");
  if (ignores_case && is_among(name, {"Lu", "Ll", "Lt"})) return category_set("LC");
  if (name.size() <= 2) return find_category(name);
  const std::optional<CharSet> set = find_posix_set(loose(name));
  return set && ignores_case ? fold_case(*set, Repertoire::kAscii) : set;
}

}  // namespace

CharSet escape_set(char32_t letter, Flags flags) {
  const bool is_unicode = (flags & kUnicode) != 0;
  static const CharSet white_space = binary_set("White_Space");
  static const CharSet horizontal = category_set("Zs") | from_bounds(U"\t\t\u180E\u180E");
  switch (letter) {
    case 'd': return digit_set(is_unicode ? Repertoire::kUnicode : Repertoire::kAscii);
    case 'h': return horizontal;
    case 's': return is_unicode ? white_space : from_bounds(U"\t\r  ");
    case 'v': return from_bounds(U"\n\r\x85\x85\u2028\u2029");
    default: return (is_unicode ? standard_word_class() : word_class(Repertoire::kAscii)).set();
  }
}

std::optional<CharSet> find_property(std::string_view name, Flags flags) {
  const bool ignores_case = (flags & kIgnoreCase) != 0;
  if (const std::size_t equals = name.find('='); equals != std::string_view::npos) {
    const std::string property = loose(name.substr(0, equals));
    const std::string_view value = name.substr(equals + 1);
    if (is_among(property, {"sc", "script"})) return find_script(value);
    if (is_among(property, {"blk", "block"})) return find_block(value);
    if (is_among(property, {"gc", "generalcategory"})) return find_plain_set(value, ignores_case);
    return std::nullopt;
  }
  if (name.starts_with("In")) return find_block(name.substr(2));
  if (name.starts_with("Is")) {
    if (auto set = find_unicode_set(loose(name.substr(2)), ignores_case)) return set;
    if (auto set = find_plain_set(name.substr(2), ignores_case)) return set;
    return find_script(name.substr(2));
  }
  if ((flags & kUnicode) != 0) {
    if (auto set = find_unicode_posix_set(loose(name), ignores_case)) return set;
  }
  return find_plain_set(name, ignores_case);
}

const CharClass& boundary_marks() {
  static const CharClass marks(category_set("Mn"));
  return marks;
}

const CharClass& boundary_word_class() {
  static const CharClass word(category_set("L") | category_set("Nd") | CharSet::of('_') |
                              boundary_marks().set());
  return word;
}

CharSet cases_of(char32_t point, Flags flags, bool is_in_string) {
  CharSet itself = CharSet::of(point);
  if ((flags & kIgnoreCase) == 0) return itself;
  if ((flags & kUnicodeCase) == 0) return fold_case(itself, Repertoire::kAscii);
  const std::span<const CaseMapping> foldings = case_mappings(Folding::kLowerOfUpperCase);
  const char32_t folded = map_case(foldings, point);
  if (!is_in_string && folded == map_case(upper_cases(), point)) return itself;
  std::vector<CharRange> cases{{folded, folded}};
  for (const auto [other, mapped] : foldings) {
    if (mapped == folded) cases.push_back({other, other});
  }
  return CharSet(std::move(cases));
}

CharSet cases_of(const CharSet& ranges, Flags flags) {
  if ((flags & kIgnoreCase) == 0 || ranges.empty()) return ranges;
  if ((flags & kUnicodeCase) == 0) return fold_case(ranges, Repertoire::kAscii);
  std::vector<CharRange> added;
  for (const auto mappings : {upper_cases(), case_mappings(Folding::kLowerOfUpperCase)}) {
    for (const auto [point, mapped] : mappings) {
      if (ranges.contains(mapped)) added.push_back({point, point});
    }
  }
  return ranges | CharSet(std::move(added));
}

}  // namespace harrow::regex::java
