#include "cli/regex/rule_set.hpp"

#include "base/printable.hpp"
#include "cli/regex/operation.hpp"
#include "harrow/regex/block_rules.hpp"

namespace harrow::cli {

RuleSet::RuleSet(const Invocation& invocation)
    : rules(read_rules(invocation.rules, invocation.command == Command::kRedact
                                             ? OuterSpace::kLeftOut
                                             : OuterSpace::kKept)),
      grok_fields(rules.size()),
      set(compile(invocation)) {
  for (std::size_t i = 0; i < rules.size() && !invocation.is_grok; ++i) {
    give_hints(invocation, rules[i].place, rules[i].pattern, set.group_names(i),
               invocation.command == Command::kRedact ? replacements[i] : "");
  }
}

PatternSet RuleSet::compile(const Invocation& invocation) {
  const std::optional<Grok> grok =
      invocation.is_grok ? std::optional(read_grok(invocation)) : std::nullopt;
  // A rule that is anchored to a line must not miss the later lines of a record.
  const bool has_lines = invocation.command == Command::kRedact && invocation.record_start;
  const Flags flags = invocation.flags | (has_lines ? kMultiline : Flags{0});
  std::vector<SetMember> members;
  for (const Rule& rule : rules) {
    SetMember& member =
        members.emplace_back(SetMember{rule.pattern, rule.flags | flags, invocation.dialect});
    replacements.push_back(rule.replacement.value_or(invocation.replacement));
    if (!grok) continue;
    try {
      const Extractor expanded = grok->compile(member.pattern, member.flags, invocation.limits);
      member.pattern = expanded.pattern().pattern();
      grok_fields[members.size() - 1] = expanded.fields();
    } catch (const Error& error) {
      blame(rule, error);
    }
  }
  constexpr std::int32_t kNoRows[] = {0};
  const Column nothing(kNoRows, "");
  try {
    if (invocation.command != Command::kRedact) return PatternSet(members, invocation.limits);
    PatternSet compiled = BlockRules::compile(members, invocation.limits);
    compiled.replace(nothing, replacements, {}, Device::kCpu);
    return compiled;
  } catch (const Error&) {
    // The set knows a rule by its index. Alone, the bad one fails in words that suit its line.
    for (std::size_t i = 0; i < members.size(); ++i) {
      try {
        const Pattern alone(members[i].pattern, invocation.dialect, members[i].flags,
                            invocation.limits);
        if (invocation.command == Command::kRedact)
          alone.replace(nothing, replacements[i], {}, Device::kCpu);
      } catch (const Error& error) {
        blame(rules[i], error);
      }
    }
    throw;
  }
}

void blame(const Rule& rule, const Error& error) {
  const std::string name = rule.name.empty() ? "" : " (" + rule.name + ")";
  throw Error(printable(rule.place + name) + ": " + error.what());
}

}  // namespace harrow::cli
