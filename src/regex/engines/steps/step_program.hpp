#pragma once

#include "regex/engines/steps/steps.hpp"
#include "regex/matches/matcher.hpp"

namespace harrow::regex {

/// It finds only the first match of a row, and requires that all lookarounds are plain. The
/// arguments must outlive it.
std::unique_ptr<Matcher> make_step_program(const StepPlan& steps, const Syntax& syntax,
                                           bool is_anchored);

}  // namespace harrow::regex
