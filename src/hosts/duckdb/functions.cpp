#include "hosts/duckdb/functions.hpp"

#include "base/printable.hpp"
#include "columns/array_data.hpp"

namespace harrow::duckdb {
namespace {

using enum Output;

constexpr SqlFunction kFunctions[] = {
    {"contains", "contains", kBoolean, "p", 1, false},
    {"match", "match", kBoolean, "p", 1, false},
    {"fullmatch", "fullmatch", kBoolean, "p", 1, false},
    {"count", "count", kInteger, "p", 1, false},
    {"find", "find", kInteger, "p", 1, false},
    {"findall", "findall", kTexts, "p", 1, false},
    {"extract", "extract", kGroups, "p", 1, false},
    {"extract_all", "extract_all", kListsOfGroups, "p", 1, false},
    {"split", "split", kTexts, "p", 1, false},
    {"replace", "replace", kText, "pr", 2, false},
    {"regexp_matches", "contains", kBoolean, "po", 1, true},
    {"regexp_full_match", "fullmatch", kBoolean, "po", 1, true},
    {"regexp_extract", "extract", kGroup, "pgo", 1, true},
    {"regexp_extract_all", "extract_all", kTexts, "pgo", 1, true},
    {"regexp_replace", "replace", kText, "pro", 2, true},
    {"regexp_split_to_array", "split", kTexts, "po", 1, true},
};

/// RE2 has a limit of its own, which what is smaller than this stays under.
constexpr Limits kLimitsWithinRe2{.compiled_bytes = std::size_t{1} << 20};
constexpr std::int32_t kLastExtractedGroup = 9;

struct Options {
  Options(std::string_view letters, bool is_replace) {
    for (const char letter : letters) {
      if (letter == 'i' || letter == 'c') {
        flags = letter == 'i' ? flags | kIgnoreCase : flags & ~kIgnoreCase;
      } else if (letter == 's' || letter == 'm' || letter == 'n' || letter == 'p') {
        flags = letter == 's' ? flags | kDotAll : flags & ~kDotAll;
      } else if (letter == 'l') {
        is_literal = true;
      } else if (letter == 'g' && is_replace) {
        is_global = true;
      } else if (letter != ' ' && letter != '\t' && letter != '\n') {
        throw Error("the options '" + printable(letters) + "' are not supported");
      }
    }
  }

  Flags flags = 0;
  bool is_literal = false;
  bool is_global = false;
};

std::string quoted_for_re2(std::string_view text) {
  std::string quoted = "\\Q";
  for (const char c : text) quoted += c == '\\' ? R"(\E\\\Q)" : std::string_view(&c, 1);
  return quoted;
}

Prepared prepare_as_duckdb(const SqlFunction& function, const Setting& setting) {
  const std::string operation = function.operation;
  const Options options(setting.options, operation == "replace");
  const Pattern pattern(options.is_literal ? quoted_for_re2(setting.pattern) : setting.pattern,
                        Dialect::kRe2, options.flags, kLimitsWithinRe2);
  if (!options.is_literal && setting.pattern.find("(?<") != std::string::npos)
    throw Error("DuckDB names a group only with (?P<name>...)");
  const PatternTraits traits = pattern.traits();
  // DuckDB has loops of its own for these two, which differ from RE2's and between its versions.
  const bool has_own_loop = operation == "extract_all" || operation == "split";
  if (traits.can_be_empty && (has_own_loop || setting.pattern.find("\\B") != std::string::npos))
    throw Error("this pattern is not supported here, as it can match the empty text");
  if (traits.looks_behind && operation == "split")
    throw Error("^ and word boundaries are not supported in a split");
  if (operation == "extract" && setting.group > kLastExtractedGroup)
    throw Error("the group must be between 0 and 9");
  return {pattern,
          {.operation = operation,
           .groups = {setting.group},
           .replacements = {setting.replacement},
           .most = operation == "replace" && !options.is_global ? 1U : 0U}};
}

}  // namespace

std::span<const SqlFunction> sql_functions() { return kFunctions; }

Prepared prepare_call(const SqlFunction& function, const Setting& setting) {
  if (function.is_duckdbs) return prepare_as_duckdb(function, setting);
  const Pattern pattern(setting.pattern);
  if (function.operation == std::string_view("findall") && pattern.group_names().size() > 1)
    throw Error("harrow_findall takes at most one group: use harrow_extract_all");
  return {pattern, {.operation = function.operation, .replacements = {setting.replacement}}};
}

bool is_rewritten_by_duckdb(const SqlFunction& function, const Setting& setting) {
  static const Pattern plain_text(R"(\^?(?:[^\\^$.|?*+()[\]{}]|\\\W)*\$?)");
  const std::int32_t offsets[] = {0, static_cast<std::int32_t>(setting.pattern.size())};
  return function.output == kBoolean && setting.options.empty() &&
         plain_text.fullmatch(Column(offsets, setting.pattern)).host_data().booleans[0];
}

}  // namespace harrow::duckdb
