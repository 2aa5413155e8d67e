// The step program as a flat list with jumps, for a thread that has no stack to recurse on.
#pragma once

#include <cstdint>
#include <vector>

#include "regex/plan/steps.hpp"

namespace harrow::regex {

struct alignas(16) FlatStep {
  enum class Op : std::uint8_t {
    kMatch,
    kLiteral,    // the guard's prefix
    kLongest,    // from `min` to `max` characters of the class
    kUpToLast,   // at most `max` of them, as many as leave a position that the guard admits
    kUpToFirst,  // likewise, as few
    kAssert,
    kPeek,
    kLook,  // at the `min` classes in the steps that follow; if they are there, it goes to `target`
    kFail,
    kSave,
    kChoose,  // goes on if the guard admits the position, and else to `target`
    kJump,
  };

  Op op{};
  Assertion assertion{};
  Look look;
  bool may_retry = false;   // for a run that is not in an atomic group
  std::uint32_t index = 0;  // the class or the slot
  std::uint32_t min = 0;
  std::uint32_t max = 0;
  std::uint32_t target = 0;
  FirstBytes members;  // those beyond ASCII only if the class has them all
  Guard guard;
  Guard later_arms;
};

/// The first step is not run: its guard is that of a match's start.
std::vector<FlatStep> flatten_steps(const StepPlan& plan, const ClassTable& classes);

}  // namespace harrow::regex
