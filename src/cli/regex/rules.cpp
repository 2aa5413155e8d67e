#include "cli/regex/rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "fields/text.hpp"
#include "files/io/errors.hpp"
#include "files/io/notices.hpp"
#include "files/read/identify.hpp"
#include "files/read/lines.hpp"
#include "files/values/json_objects.hpp"
#include "harrow/regex/pattern.hpp"

namespace harrow::cli {
namespace {

using files::fail;
using files::is_same_name;

/// The number that `re` gives them, or their letters.
Flags parse_flags(std::string_view text, const std::string& place) {
  Flags flags = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), flags).ptr ==
      text.data() + text.size()) {
    return flags;
  }
  constexpr std::string_view kLetters = "imsxau";
  constexpr Flags kValues[] = {kIgnoreCase, kMultiline, kDotAll, kVerbose, kAscii, kUnicode};
  for (const char letter : text) {
    const std::size_t index = kLetters.find(fields::ascii_lower(letter));
    if (index == std::string_view::npos) {
      fail(place,
           "expected a number or some of the letters imsxau as flags, not " + std::string(text));
    }
    flags |= kValues[index];
  }
  return flags;
}

bool has_backspace_escape(std::string_view spelling) {
  for (std::size_t at = 0; (at = spelling.find('\\', at)) != std::string_view::npos; at += 2) {
    if (spelling[at + 1] == 'b') return true;
  }
  return false;
}

/// From an object with a type under each name.
std::string listed_types(std::string_view object, const std::string& place) {
  std::string list;
  files::JsonObjects types(place);
  for (const files::JsonMember& member : types.members(object, 1))
    list += fmt::format("{}:{},", member.key, member.text);
  return list;
}

Rule rule_from_json(std::span<const files::JsonMember> members, const std::string& place,
                    std::set<std::string>& ignored_keys) {
  Rule rule{.place = place};
  for (const files::JsonMember& member : members) {
    if (member.kind == files::kJsonNull) continue;
    const auto text = [&] {
      if (member.kind != files::kJsonString)
        fail(place, "expected a string as " + std::string(member.key));
      return std::string(member.text);
    };
    if (is_same_name(member.key, "name")) {
      rule.name = member.text;
    } else if (is_same_name(member.key, "pattern")) {
      rule.pattern = text();
      if (has_backspace_escape(member.spelling)) {
        fail(
            place,
            R"(in JSON \b is a backspace: write \\b for a word boundary, or \u0008 for a backspace)");
      }
    } else if (is_same_name(member.key, "replacement")) {
      rule.replacement = text();
    } else if (is_same_name(member.key, "types")) {
      rule.types = member.spelling.starts_with('{') ? listed_types(member.spelling, place) : text();
    } else if (is_same_name(member.key, "flags")) {
      rule.flags = parse_flags(member.text, place);
    } else if (ignored_keys.emplace(member.key).second) {
      files::notify(
          place,
          fmt::format("'{}' is ignored: a rule has name, pattern, flags, types and replacement",
                      member.key));
    }
  }
  if (!std::ranges::any_of(members, [](const files::JsonMember& member) {
        return is_same_name(member.key, "pattern") && member.kind != files::kJsonNull;
      })) {
    fail(place, "this rule has no pattern");
  }
  return rule;
}

struct Line {
  std::string text;
  std::int64_t number;
};

bool is_json_rule(const Line& line) {
  if (!fields::trimmed(line.text).starts_with('{') || !files::is_json(line.text)) return false;
  files::JsonObjects objects("the rules");
  return std::ranges::any_of(objects.members(line.text, line.number), [](const auto& member) {
    return is_same_name(member.key, "pattern") || is_same_name(member.key, "regex");
  });
}

/// Nearly any line is some pattern. So the rules of another program would be read without an error,
/// and match nothing. These are the shapes that no list of patterns has.
void refuse_other_formats(const std::string& path, const std::vector<Line>& lines,
                          const std::string& name) {
  constexpr std::pair<const char*, const char*> kShapes[] = {
      {"TOML",
       R"((?i:\A.*\.toml$)|^\s*\[\[[\w.]+\]\]\s*$|^\s*(?:regex|patterns?|rules)\s*=\s*['"\[])"
       R"(|^\[[A-Za-z_][\w.]*\]\n\s*[\w-]+\s*=\s*['"\[])"},
      {"YAML", R"((?i:\A.*\.ya?ml$)|\A.*\n---\n.|^\s*(?:- )?(?:regex|pattern): +\S)"
               R"(|^- [\w-]+: .*\n +[\w-]+: )"
               R"(|^[\w-]+:\n(?: *- | +[\w-]+:)|\A.*\n(?:(?:- .*\n){2,}|- ['"].*['"]\n)\Z)"},
      {"JSON",
       R"json(\A.*\n\s*(?:[\[{]\s*$|\[\s*\{\s*"|\[\s*".*"\s*\]\s*\Z)|\A.*\n\s*\{ +".*" +\}\s*\Z)json"
       R"json(|^\s*\{?\s*"(?:regex|regexes|patterns?|rules)"\s*:\s*["\[{])json"}};
  std::string text = path + "\n";
  for (const Line& line : lines) text += line.text + "\n";
  const std::int64_t offsets[] = {0, std::ssize(text)};
  for (const auto& [format, shape] : kShapes) {
    const Column column(offsets, text);
    if (!Pattern(shape, kMultiline).contains(column, Device::kCpu).boolean(0)) continue;
    fail(name, fmt::format(
                   R"(this looks like {}, but rules are a pattern on each line, or JSON Lines )"
                   R"(such as {{"pattern":"..."}}. Put (?:...) round a pattern that only looks so)",
                   format));
  }
}

Rule plain_rule(std::string_view line, const std::string& place, OuterSpace outer_space) {
  const std::string_view content = fields::trimmed(line);
  if (content == line) return {.pattern = std::string(line), .place = place};
  if (outer_space == OuterSpace::kKept) {
    files::notify(place, "the space round this rule is part of its pattern");
    return {.pattern = std::string(line), .place = place};
  }
  // Space that is repeated or escaped is no slip.
  const bool is_repeated = std::string_view("*+?{").find(content[0]) != std::string_view::npos;
  const std::string pattern(is_repeated ? line.begin() : content.begin(),
                            content.ends_with('\\') ? line.end() : content.end());
  if (pattern != line)
    files::notify(place, "the space round this rule is left out: write [ ] for one");
  return {.pattern = pattern, .place = place};
}

}  // namespace

std::vector<Rule> read_rules(const std::string& path, OuterSpace outer_space) {
  files::InputFile file(path);
  const files::Format format = files::unwrap_and_identify(file, {});
  if (format != files::Format::kText && format != files::Format::kJsonLines) {
    fail(file.name(), "expected rules as text or JSON Lines");
  }
  const bool starts_as_json = fields::trimmed(file.unread()).starts_with("{\"");
  std::vector<Line> lines;
  for (files::Lines reader(file); reader.load();) {
    while (const auto line = reader.next()) {
      const std::string_view content = fields::trimmed(*line);
      if (!content.empty() && content != "#" && !line->starts_with("# "))
        lines.push_back({std::string(*line), reader.count()});
    }
  }
  if (lines.empty()) fail(file.name(), "it has no rule");
  const bool is_json = format == files::Format::kJsonLines ||
                       (starts_as_json && !files::Endings(path).format) ||
                       std::ranges::any_of(lines, is_json_rule);
  if (!is_json) refuse_other_formats(path, lines, file.name());
  files::JsonObjects objects(file.name());
  std::set<std::string> ignored_keys;
  std::vector<Rule> rules;
  for (const auto& [text, number] : lines) {
    const std::string place = files::at_line(file.name(), number);
    rules.push_back(is_json ? rule_from_json(objects.members(text, number), place, ignored_keys)
                            : plain_rule(text, place, outer_space));
  }
  return rules;
}

}  // namespace harrow::cli
