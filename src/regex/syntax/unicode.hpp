// Unicode's sets and cases. In the name of a set, case, spaces, hyphens and underscores do not
// count.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "regex/syntax/char_class.hpp"

namespace harrow::regex {

enum class Repertoire : std::uint8_t { kAscii, kUnicode };

/// `bounds` holds the first and last character of each range.
CharSet from_bounds(std::u32string_view bounds);
/// The name without what does not count.
std::string loose(std::string_view name);

/// `short_name` is a category such as `Lu`, a major class such as `L`, or `LC`.
CharSet category_set(std::string_view short_name);
std::optional<CharSet> find_category(std::string_view name);
std::optional<CharSet> find_script(std::string_view name);
std::optional<CharSet> find_block(std::string_view name);
/// A category by its short name or a script by its long one, spelt exactly.
std::optional<CharSet> find_by_proper_name(std::string_view name);
/// The characters that were assigned by this version, such as `14.0`.
std::optional<CharSet> find_age(std::string_view version);
std::optional<CharSet> find_binary_property(std::string_view name);
/// A binary property that is known to exist.
CharSet binary_set(std::string_view name);
/// `alpha` and the others of `[[:alpha:]]`, which are ASCII only.
std::optional<CharSet> find_posix_set(std::string_view name);

/// As `re` has it.
const CharClass& word_class(Repertoire repertoire);
/// As Unicode's standard on regular expressions has it, UTS #18.
const CharClass& standard_word_class();
const CharSet& digit_set(Repertoire repertoire);

/// The set with every character that `re` takes as equal to a member when case is ignored.
CharSet fold_case(const CharSet& set, Repertoire repertoire);
/// The same by Unicode's simple case folding, which keeps the Turkish İ and ı apart from i.
CharSet fold_simply(const CharSet& set);

/// What a backreference compares of two characters.
enum class Folding : std::uint8_t { kNone, kAscii, kLowerCase, kLowerOfUpperCase };

struct CaseMapping {
  char32_t point;
  char32_t mapped;
};

/// For the last two foldings: the characters that they change, in order.
std::span<const CaseMapping> case_mappings(Folding folding);
std::span<const CaseMapping> upper_cases();
char32_t map_case(std::span<const CaseMapping> mappings, char32_t point);

bool is_identifier(std::string_view name);

}  // namespace harrow::regex
