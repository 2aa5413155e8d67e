// `x{3,5000}` is rewritten as `((x)+)`, whose two new groups mark where the counter starts, goes up
// and ends. A lookaround becomes an empty group. The usual builder then makes the automaton, with
// `re`'s order of paths and its rule for empty loops, and the marks are read back from its saves.
#include "regex/plan/counter_plan.hpp"

#include <algorithm>

#include "regex/plan/facts.hpp"
#include "regex/plan/long_repeats.hpp"

namespace harrow::regex {
namespace {

using Kind = CounterState::Kind;

/// Every state is visited at every character, and every look is searched for in the whole row.
constexpr std::size_t kMostStates = 4000;
constexpr std::size_t kMostLooks = 16;

std::uint32_t count_of(const Node& node) {
  if (node.kind != Node::Kind::kRepeat) return 0;
  return node.max == kUnbounded ? node.min : node.max;
}

std::uint32_t largest_count(const Node& node) {
  std::uint32_t largest = count_of(node);
  for (const Node& child : node.children) largest = std::max(largest, largest_count(child));
  return largest;
}

/// Whether it has an atomic group that no lookaround holds, or a group that one does.
bool hides_paths(const Node& node) {
  if (node.kind == Node::Kind::kLookaround) return has_any(node, {Node::Kind::kGroup});
  return node.kind == Node::Kind::kAtomic || std::ranges::any_of(node.children, hides_paths);
}

class CounterBuilder {
 public:
  CounterBuilder(const Node& root, const Syntax& syntax)
      : syntax_(syntax),
        counts_short_repeats_(!has_long_count(root)),
        first_mark_(syntax.group_names.size() + 1),
        tree_(rewrite(root, true)) {}

  Feasible<CounterPlan> build() && {
    constexpr Refusal kTooLarge{"the pattern is too large, even with its counts left out"};
    if (!has_counter_) return Refusal{"the pattern has no repeat that it can count"};
    if (plan_.looks.size() > kMostLooks) return Refusal{"the pattern has too many lookarounds"};
    if (tree_.expanded_size > kMostStates) return kTooLarge;
    const Nfa nfa = build_nfa(tree_, Direction::kForward, syntax_.classes);
    if (nfa.instructions.size() > kMostStates) return kTooLarge;
    order_states(nfa);
    return std::move(plan_);
  }

 private:
  /// The states at a new group's two ends. An end without a meaning is left a save of slot 0.
  struct Mark {
    CounterState opening;
    CounterState closing{.kind = Kind::kSave};
  };

  Node marked(const Mark& mark, Node body) {
    marks_.push_back(mark);
    return make_group(first_mark_ + marks_.size() - 1, std::move(body));
  }

  Node rewrite(const Node& node, bool may_count) {
    if (node.kind == Node::Kind::kLookaround) {
      const auto index = static_cast<std::uint32_t>(plan_.looks.size());
      plan_.looks.push_back(node);
      return marked({{.kind = Kind::kLook, .index = index}}, {});
    }
    const bool is_counted = may_count && count_of(node) > 1 &&
                            (counts_short_repeats_ || is_long_repeat(node)) &&
                            count_of(node) == largest_count(node);
    std::vector<Node> children;
    children.reserve(node.children.size());
    for (const Node& child : node.children)
      children.push_back(rewrite(child, may_count && !is_counted));
    if (is_counted) return count_repeat(node, children[0]);
    switch (node.kind) {
      case Node::Kind::kGroup: return make_group(node.index, std::move(children[0]));
      case Node::Kind::kSequence: return make_sequence(std::move(children));
      case Node::Kind::kAlternation: return make_alternation(std::move(children));
      case Node::Kind::kRepeat:
        return make_repeat(std::move(children[0]), node.min, node.max, node.greed);
      default: return node;
    }
  }

  Node count_repeat(const Node& repeat, const Node& body) {
    if (!body.nullable()) return counted_loop(body, repeat.min, repeat.max, repeat.greed);
    // An empty iteration ends a loop, but not the required ones. That makes no difference if it is
    // always possible and always the last choice.
    const bool may_end_early = is_optional(repeat.body()) && prefers_non_empty(repeat.body());
    Node required = may_end_early && repeat.min > 1
                        ? counted_loop(body, 0, repeat.min, Greed::kGreedy)
                        : make_repeat(body, repeat.min, repeat.min, Greed::kGreedy);
    if (repeat.max == repeat.min) return required;
    const std::uint32_t more = repeat.max == kUnbounded ? kUnbounded : repeat.max - repeat.min;
    return make_sequence({std::move(required), counted_loop(body, 0, more, repeat.greed)});
  }

  Node counted_loop(const Node& body, std::uint32_t min, std::uint32_t max, Greed greed) {
    has_counter_ = true;
    Node iteration = marked({{.kind = Kind::kIterate, .max = max}}, body);
    return marked({{.kind = Kind::kEnter, .min = min, .max = max}, {.kind = Kind::kLeave}},
                  make_repeat(std::move(iteration), std::min(min, 1U), kUnbounded, greed));
  }

  CounterState state_for(const Instruction& instruction) const {
    using Op = Instruction::Op;
    const std::uint32_t index = instruction.index;
    switch (instruction.op) {
      case Op::kClass: return {.kind = Kind::kClass, .index = index};
      case Op::kSplit: return {.kind = Kind::kSplit};
      case Op::kAssert: return {.kind = Kind::kAssert, .assertion = instruction.assertion};
      case Op::kPeek: return {.kind = Kind::kPeek, .look = instruction.look, .index = index};
      case Op::kSave: break;
      default: return {.kind = Kind::kMatch};
    }
    if (index / 2 < first_mark_) return {.kind = Kind::kSave, .index = index};
    const Mark& mark = marks_[index / 2 - first_mark_];
    return index % 2 == 0 ? mark.opening : mark.closing;
  }

  /// Depth first from the start. What follows a class is taken up only when the stack is empty.
  void order_states(const Nfa& nfa) {
    constexpr Address kUnplaced = UINT32_MAX;
    std::vector<Address> placed(nfa.instructions.size(), kUnplaced);
    std::vector<Address> stack;
    for (std::vector<Address> roots{nfa.start}; !roots.empty() || !stack.empty();) {
      if (stack.empty()) {
        stack.push_back(roots.back());
        roots.pop_back();
      }
      const Instruction& instruction = nfa.instructions[stack.back()];
      CounterState state = state_for(instruction);
      state.next = state.kind == Kind::kMatch ? stack.back() : instruction.next;
      state.other = state.kind == Kind::kSplit ? instruction.other : state.next;
      const bool waits = state.kind != Kind::kMatch && state.kind != Kind::kClass;
      if (placed[stack.back()] != kUnplaced) {
        stack.pop_back();
      } else if (waits && placed[state.next] == kUnplaced) {
        stack.push_back(state.next);
      } else if (waits && placed[state.other] == kUnplaced) {
        stack.push_back(state.other);
      } else {
        placed[stack.back()] = plan_.states.size();
        plan_.states.push_back(state);
        if (state.kind == Kind::kClass) roots.push_back(state.next);
      }
    }
    for (CounterState& state : plan_.states) {
      state.next = placed[state.next];
      state.other = placed[state.other];
    }
    plan_.start = placed[nfa.start];
  }

  const Syntax& syntax_;
  bool counts_short_repeats_;
  bool has_counter_ = false;
  std::uint32_t first_mark_;
  std::vector<Mark> marks_;
  CounterPlan plan_;
  Node tree_;
};

}  // namespace

Feasible<CounterPlan> build_counter_plan(const Node& root, const Syntax& syntax) {
  if (root.height > kTallestOptimisedTree) return Refusal{"the pattern is nested too deeply"};
  if (has_any(root, {Node::Kind::kBackreference, Node::Kind::kConditional}))
    return Refusal{"the pattern refers to a group"};
  if (hides_paths(root))
    return Refusal{"the pattern has an atomic group, or a group in a lookaround"};
  return CounterBuilder(root, syntax).build();
}

}  // namespace harrow::regex
