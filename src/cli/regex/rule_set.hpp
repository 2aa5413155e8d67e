#pragma once

#include <string>
#include <vector>

#include "cli/regex/invocation.hpp"
#include "cli/regex/rules.hpp"
#include "harrow/regex/extractor.hpp"
#include "harrow/regex/pattern_set.hpp"

namespace harrow::cli {

/// An invocation's rules, compiled. A bad one is named with its line.
struct RuleSet {
  explicit RuleSet(const Invocation& invocation);

  std::vector<Rule> rules;
  std::vector<std::vector<Field>> grok_fields;  // of each rule
  std::vector<std::string> replacements;
  PatternSet set;

 private:
  PatternSet compile(const Invocation& invocation);
};

/// Throws what a rule's error says, after the rule's place. It may have several lines.
[[noreturn]] void blame(const Rule& rule, const Error& error);

}  // namespace harrow::cli
