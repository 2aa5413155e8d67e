#include "cli/rule_set.hpp"

#include "cli/operation.hpp"
#include "regex/syntax/printable.hpp"

namespace harrow::cli {

RuleSet::RuleSet(const Job& job)
    : rules(read_rules(job.rules,
                       job.command == Command::kRedact ? OuterSpace::kLeftOut : OuterSpace::kKept)),
      grok_fields(rules.size()),
      set(compile(job)) {}

PatternSet RuleSet::compile(const Job& job) {
  const std::optional<Grok> grok = job.is_grok ? std::optional(read_grok(job)) : std::nullopt;
  std::vector<SetMember> members;
  for (const Rule& rule : rules) {
    SetMember& member = members.emplace_back(SetMember{rule.pattern, rule.flags | job.flags});
    replacements.push_back(rule.replacement.value_or(job.replacement));
    if (!grok) continue;
    try {
      const Extractor expanded = grok->compile(member.pattern, member.flags, job.limits);
      member.pattern = expanded.pattern().pattern();
      grok_fields[members.size() - 1] = expanded.fields();
    } catch (const Error& error) {
      blame(rule, error);
    }
  }
  constexpr std::int32_t kNoRows[] = {0};
  const Column nothing(kNoRows, "");
  try {
    PatternSet compiled(members, job.limits);
    if (job.command == Command::kRedact) compiled.replace(nothing, replacements, {}, Device::kCpu);
    return compiled;
  } catch (const Error&) {
    // The set knows a rule by its index. Alone, the bad one fails in words that suit its line.
    for (std::size_t i = 0; i < members.size(); ++i) {
      try {
        const Pattern alone(members[i].pattern, members[i].flags, job.limits);
        if (job.command == Command::kRedact)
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
  throw Error(regex::printable(rule.place + name) + ": " + error.what());
}

}  // namespace harrow::cli
