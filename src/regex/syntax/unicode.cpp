#include "regex/syntax/unicode.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <map>
#include <string>
#include <utility>

namespace harrow::regex {
namespace {

/// The short name of a property's value, then its longer ones.
struct ValueNames {
  const char* names[3];
};

/// The property has this value from `first` up to the next run.
struct Run {
  char32_t first;
  std::uint16_t value;
};

/// Characters that are equal when case is ignored form a ring of these.
struct CaseLink {
  char32_t point;
  char32_t next;
};

/// The characters of some categories, with the membership of some ranges reversed.
struct BinaryProperty {
  std::uint64_t categories;
  std::uint16_t first_exception;
  std::uint16_t exception_count;
};

#include "regex/syntax/unicode_tables.inc"

using Values = std::bitset<512>;

CharSet set_with_values(std::span<const Run> runs, const Values& values) {
  std::vector<CharRange> ranges;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (!values[runs[i].value]) continue;
    ranges.push_back({runs[i].first, i + 1 < runs.size() ? runs[i + 1].first - 1 : kMaxCodePoint});
  }
  return CharSet(std::move(ranges));
}

std::optional<std::size_t> find_value(std::span<const ValueNames> values, std::string_view wanted) {
  const std::string key = loose(wanted);
  for (std::size_t i = 0; i < values.size(); ++i) {
    for (const char* name : values[i].names) {
      if (name != nullptr && loose(name) == key) return i;
    }
  }
  return std::nullopt;
}

std::optional<CharSet> find_set(std::span<const ValueNames> values, std::span<const Run> runs,
                                std::string_view name) {
  const std::optional<std::size_t> value = find_value(values, name);
  if (!value) return std::nullopt;
  return set_with_values(runs, Values().set(*value));
}

CharSet set_of(const BinaryProperty& property) {
  const CharRange* first = kBinaryExceptions + property.first_exception;
  return set_with_values(kCategoryRuns, Values(property.categories)) ^
         CharSet({first, first + property.exception_count});
}

const CaseLink* first_link_from(char32_t point) {
  return std::ranges::lower_bound(kCaseLinks, point, {}, &CaseLink::point);
}

std::vector<CaseMapping> lower_cases_of_upper_cases() {
  std::map<char32_t, char32_t> changed;
  for (const auto [point, lower] : kLowerCases) changed[point] = lower;
  for (const auto [point, upper] : kUpperCases) changed[point] = map_case(kLowerCases, upper);
  std::vector<CaseMapping> mappings;
  for (const auto& [point, mapped] : changed) {
    if (mapped != point) mappings.push_back({point, mapped});
  }
  return mappings;
}

}  // namespace

CharSet from_bounds(std::u32string_view bounds) {
  std::vector<CharRange> ranges;
  for (std::size_t i = 0; i < bounds.size(); i += 2) ranges.push_back({bounds[i], bounds[i + 1]});
  return CharSet(std::move(ranges));
}

std::string loose(std::string_view name) {
  std::string key;
  for (const char c : name) {
    if (c == ' ' || c == '_' || c == '-') continue;
    key += c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c;
  }
  return key;
}

CharSet category_set(std::string_view short_name) {
  Values values;
  for (std::size_t i = 0; i < std::size(kCategoryNames); ++i) {
    const std::string_view name = kCategoryNames[i].names[0];
    values[i] = short_name == "LC" ? name == "Lu" || name == "Ll" || name == "Lt"
                                   : name.starts_with(short_name);
  }
  return set_with_values(kCategoryRuns, values);
}

std::optional<CharSet> find_category(std::string_view name) {
  const std::optional<std::size_t> value = find_value(kCategoryNames, name);
  if (!value) return std::nullopt;
  return category_set(kCategoryNames[*value].names[0]);
}

std::optional<CharSet> find_script(std::string_view name) {
  return find_set(kScriptNames, kScriptRuns, name);
}

std::optional<CharSet> find_block(std::string_view name) {
  return find_set(kBlockNames, kBlockRuns, name);
}

std::optional<CharSet> find_by_proper_name(std::string_view name) {
  const auto has = [&](std::span<const ValueNames> values, std::size_t spelling) {
    return std::ranges::any_of(values,
                               [&](const ValueNames& own) { return own.names[spelling] == name; });
  };
  if (has(kCategoryNames, 0)) return category_set(name);
  return has(kScriptNames, 1) ? find_script(name) : std::nullopt;
}

std::optional<CharSet> find_age(std::string_view version) {
  const std::optional<std::size_t> last = find_value(kAgeNames, version);
  if (!last) return std::nullopt;
  Values values;
  for (std::size_t i = 0; i <= *last; ++i) values.set(i);
  return set_with_values(kAgeRuns, values);
}

std::optional<CharSet> find_binary_property(std::string_view name) {
  const std::optional<std::size_t> value = find_value(kBinaryNames, name);
  if (!value) return std::nullopt;
  return set_of(kBinaryProperties[*value]);
}

CharSet binary_set(std::string_view name) { return find_binary_property(name).value_or(CharSet()); }

const CharClass& word_class(Repertoire repertoire) {
  static const CharClass ascii(from_bounds(U"09AZ__az"));
  static const CharClass unicode(category_set("L") | category_set("N") | ascii.set());
  return repertoire == Repertoire::kAscii ? ascii : unicode;
}

const CharSet& digit_set(Repertoire repertoire) {
  static const CharSet ascii = from_bounds(U"09");
  static const CharSet unicode = category_set("Nd");
  return repertoire == Repertoire::kAscii ? ascii : unicode;
}

const CharClass& standard_word_class() {
  static const CharClass word(binary_set("Alphabetic") | binary_set("Join_Control") |
                              category_set("M") | category_set("Nd") | category_set("Pc"));
  return word;
}

std::optional<CharSet> find_posix_set(std::string_view name) {
  using std::string_view_literals::operator""sv;
  constexpr std::pair<std::string_view, std::u32string_view> kSets[] = {
      {"alnum", U"09AZaz"},  {"alpha", U"AZaz"},     {"ascii", U"\0\x7F"sv},
      {"blank", U"\t\t  "},  {"digit", U"09"},       {"cntrl", U"\0\x1F\x7F\x7F"sv},
      {"graph", U"!~"},      {"lower", U"az"},       {"print", U" ~"},
      {"space", U"\t\r  "},  {"punct", U"!/:@[`{~"}, {"upper", U"AZ"},
      {"word", U"09AZ__az"}, {"xdigit", U"09AFaf"}};
  for (const auto& [known, bounds] : kSets) {
    if (known == name) return from_bounds(bounds);
  }
  return std::nullopt;
}

CharSet fold_case(const CharSet& set, Repertoire repertoire) {
  const char32_t limit = repertoire == Repertoire::kAscii ? 0x7F : kMaxCodePoint;
  std::vector<CharRange> added;
  for (const CharRange range : set.ranges()) {
    for (const CaseLink* link = first_link_from(range.first);
         link != std::end(kCaseLinks) && link->point <= std::min(range.last, limit); ++link) {
      for (char32_t equal = link->next; equal != link->point;) {
        if (equal >= range.first && equal <= range.last) break;  // its own link carries on
        if (equal <= limit) added.push_back({equal, equal});
        equal = first_link_from(equal)->next;
      }
    }
  }
  return set | CharSet(std::move(added));
}

CharSet fold_simply(const CharSet& set) {
  const CharSet others = ~from_bounds(U"İı");
  return set | (fold_case(set & others, Repertoire::kUnicode) & others);
}

std::span<const CaseMapping> case_mappings(Folding folding) {
  if (folding == Folding::kLowerCase) return kLowerCases;
  static const std::vector<CaseMapping> mappings = lower_cases_of_upper_cases();
  return mappings;
}

std::span<const CaseMapping> upper_cases() { return kUpperCases; }

char32_t map_case(std::span<const CaseMapping> mappings, char32_t point) {
  const auto found = std::ranges::lower_bound(mappings, point, {}, &CaseMapping::point);
  return found != mappings.end() && found->point == point ? found->mapped : point;
}

bool is_identifier(std::string_view name) {
  static const CharSet start =
      category_set("L") | category_set("Nl") | from_bounds(U"__\u1885\u1886℘℘℮℮");
  static const CharSet rest = start | category_set("Mn") | category_set("Mc") | category_set("Nd") |
                              category_set("Pc") |
                              from_bounds(U"··\u0387\u0387\u1369\u1371\u19DA\u19DA");
  for (std::size_t at = 0; at < name.size();) {
    const Character character = decode(name, at);
    if (!(at == 0 ? start : rest).contains(character.point)) return false;
    at += character.length;
  }
  return !name.empty();
}

}  // namespace harrow::regex
