// A pattern whose counted repeats are loops with a counter, so that its size leaves out the counts.
#pragma once

#include <cstdint>
#include <vector>

#include "regex/plan/feasible.hpp"
#include "regex/plan/nfa.hpp"

namespace harrow::regex {

struct CounterState {
  enum class Kind : std::uint8_t {
    kMatch,
    kClass,
    kSplit,
    kAssert,
    kPeek,
    kLook,
    kSave,
    kEnter,    // starts a counter
    kIterate,  // begins one of its iterations
    kLeave,
  };

  Kind kind{};
  Assertion assertion{};
  Look look;
  std::uint32_t index = 0;  // the class, the look or the slot
  std::uint32_t min = 0;    // of the counter
  std::uint32_t max = 0;
  Address next = 0;
  Address other = 0;  // a split's second choice
};

/// At most one counter runs at a time: of nested repeats, all but one are written out.
struct CounterPlan {
  /// Each comes after those that it leads to without consuming.
  std::vector<CounterState> states;
  Address start = 0;
  /// The outermost lookarounds, which have no groups.
  std::vector<Node> looks;
};

/// It counts the long repeats or, if there is none, the short ones.
Feasible<CounterPlan> build_counter_plan(const Node& root, const Syntax& syntax);

}  // namespace harrow::regex
