#include "cli/rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "fields/text.hpp"
#include "files/errors.hpp"
#include "files/identify.hpp"
#include "files/json_objects.hpp"
#include "files/lines.hpp"
#include "files/notices.hpp"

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
    } else if (is_same_name(member.key, "replacement")) {
      rule.replacement = text();
    } else if (is_same_name(member.key, "flags")) {
      rule.flags = parse_flags(member.text, place);
    } else if (ignored_keys.emplace(member.key).second) {
      files::notify(place,
                    fmt::format("'{}' is ignored: a rule has name, pattern, flags and replacement",
                                member.key));
    }
  }
  if (!std::ranges::any_of(members, [](const files::JsonMember& member) {
        return is_same_name(member.key, "pattern") && member.kind != files::kJsonNull;
      })) {
    fail(place, "this rule has no pattern");
  }
  if (rule.name.empty()) rule.name = rule.pattern;
  return rule;
}

}  // namespace

std::vector<Rule> read_rules(const std::string& path) {
  files::InputFile file(path);
  const files::Format format = files::unwrap_and_identify(file, {});
  if (format != files::Format::kText && format != files::Format::kJsonLines) {
    fail(file.name(), "expected rules as text or JSON Lines");
  }
  const bool is_json =
      format == files::Format::kJsonLines ||
      (!files::Endings(path).format && fields::trimmed(file.unread()).starts_with("{\""));
  files::Lines lines(file);
  files::JsonObjects objects(file.name());
  std::set<std::string> ignored_keys;
  std::vector<Rule> rules;
  while (lines.load()) {
    while (const auto line = lines.next()) {
      const std::string_view content = fields::trimmed(*line);
      if (content.empty() || content == "#" || line->starts_with("# ")) continue;
      const std::string place = files::at_line(file.name(), lines.count());
      if (is_json) {
        rules.push_back(rule_from_json(objects.members(*line, lines.count()), place, ignored_keys));
        continue;
      }
      if (content != *line)
        files::notify(place, "the space round this rule is part of its pattern");
      rules.push_back({.name = std::string(*line), .pattern = std::string(*line), .place = place});
    }
  }
  if (rules.empty()) fail(file.name(), "it has no rule");
  return rules;
}

}  // namespace harrow::cli
