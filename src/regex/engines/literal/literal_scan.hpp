#pragma once

#include "regex/engines/literal/literal_plan.hpp"
#include "regex/engines/steps/steps.hpp"
#include "regex/matches/matcher.hpp"

namespace harrow::regex {

/// Whether it settles the rows in which it finds a literal, rather than deferring them.
bool literal_scan_answers(const LiteralPlan& literals, const Query& query);

/// With `steps`, it runs those from each literal that it finds. The arguments must outlive it.
std::unique_ptr<Matcher> make_literal_scan(const LiteralPlan& literals, const StepPlan* steps,
                                           const Syntax& syntax, const Query& query);

}  // namespace harrow::regex
