#pragma once

#include "regex/engines/steps/steps.hpp"

namespace harrow::regex {

/// The characters that a non-empty match of these steps can begin with.
CharSet first_characters(const Steps& steps, const Syntax& syntax);

/// Fills in the guards, the choices' numbers, which runs are possessive, and the overlap.
void analyse_steps(StepPlan& plan, const Syntax& syntax);

}  // namespace harrow::regex
