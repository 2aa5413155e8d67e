#include "regex/syntax/unicode.hpp"

#include <algorithm>
#include <array>
#include <bitset>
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
  std::uint8_t value;
};

/// Characters that are equal when case is ignored form a ring of these.
struct CaseLink {
  char32_t point;
  char32_t next;
};

#include "regex/syntax/unicode_tables.inc"

using Values = std::bitset<256>;

CharSet set_with_values(std::span<const Run> runs, const Values& values) {
  std::vector<CharRange> ranges;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (!values[runs[i].value]) continue;
    ranges.push_back({runs[i].first, i + 1 < runs.size() ? runs[i + 1].first - 1 : kMaxCodePoint});
  }
  return CharSet(std::move(ranges));
}

/// `short_name` is a category such as `Lu`, a major class such as `L`, or `LC`.
CharSet category_set(std::string_view short_name) {
  Values values;
  for (std::size_t i = 0; i < std::size(kCategoryNames); ++i) {
    const std::string_view name = kCategoryNames[i].names[0];
    values[i] = short_name == "LC" ? name == "Lu" || name == "Ll" || name == "Lt"
                                   : name.starts_with(short_name);
  }
  return set_with_values(kCategoryRuns, values);
}

std::string loose(std::string_view name) {
  std::string key;
  for (const char c : name) {
    if (c == ' ' || c == '_' || c == '-') continue;
    key += c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c;
  }
  return key;
}

std::optional<std::size_t> find_value(std::span<const ValueNames> values, const std::string& key) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    for (const char* name : values[i].names) {
      if (name != nullptr && loose(name) == key) return i;
    }
  }
  return std::nullopt;
}

/// `bounds` holds the first and last character of each range.
CharSet from_bounds(std::u32string_view bounds) {
  std::vector<CharRange> ranges;
  for (std::size_t i = 0; i < bounds.size(); i += 2) ranges.push_back({bounds[i], bounds[i + 1]});
  return CharSet(std::move(ranges));
}

const CaseLink* first_link_from(char32_t point) {
  return std::ranges::lower_bound(kCaseLinks, point, {}, &CaseLink::point);
}

}  // namespace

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

std::optional<CharSet> property_set(std::string_view name) {
  std::string key = loose(name);
  bool may_be_category = true;
  bool may_be_script = true;
  if (const std::size_t equals = key.find('='); equals != std::string::npos) {
    const std::string property = key.substr(0, equals);
    may_be_category = property == "gc" || property == "generalcategory";
    may_be_script = property == "sc" || property == "script";
    key.erase(0, equals + 1);
  } else if (key == "any") {
    return CharSet::between(0, kMaxCodePoint);
  }
  if (const auto value = find_value(kCategoryNames, key); value && may_be_category) {
    return category_set(kCategoryNames[*value].names[0]);
  }
  if (const auto value = find_value(kScriptNames, key); value && may_be_script) {
    return set_with_values(kScriptRuns, Values().set(*value));
  }
  return std::nullopt;
}

std::optional<CharSet> posix_set(std::string_view name) {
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

std::span<const LowerCase> lower_cases() { return kLowerCases; }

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
