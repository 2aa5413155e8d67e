// Turns a tree whose counters, looks and atomic groups are marked into a part of a `CounterPlan`.
#pragma once

#include <vector>

#include "regex/engines/counters/counter_plan.hpp"

namespace harrow::regex {

/// The usual builder makes the automaton, with `re`'s order of paths and its rule for empty loops.
/// A mark passes through it as a group or a class that the pattern does not have.
class CounterMarks {
 public:
  explicit CounterMarks(const Syntax& syntax)
      : classes_(syntax.classes), first_group_(syntax.group_names.size() + 1) {}

  /// An end without a meaning is given as a save of slot 0, and gets no state.
  Node round(Node body, const CounterState& opening,
             const CounterState& closing = {.kind = CounterState::Kind::kSave});
  /// To the builder it consumes, so its loop goes on after an iteration that matched nothing.
  static Node again();

  /// Appends the tree's states.
  CounterPart build(const Node& tree, std::vector<CounterState>& states) const;

 private:
  CounterState state_for(const Instruction& instruction) const;

  const ClassTable& classes_;
  std::uint32_t first_group_;
  std::vector<CounterState> ends_;  // by slot, from the first group's on
};

}  // namespace harrow::regex
