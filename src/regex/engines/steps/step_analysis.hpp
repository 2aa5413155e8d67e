#pragma once

#include "regex/engines/steps/steps.hpp"

namespace harrow::regex {

/// Fills in the guards, the choices' numbers, which runs are possessive, and the overlap. `first`
/// is what a match can begin with.
void analyse_steps(StepPlan& plan, const CharSet& first, const Syntax& syntax);

}  // namespace harrow::regex
