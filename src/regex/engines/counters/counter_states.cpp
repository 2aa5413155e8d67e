#include "regex/engines/counters/counter_states.hpp"

#include <limits>
#include <utility>

namespace harrow::regex {
namespace {

using Kind = CounterState::Kind;

constexpr ClassId kAgainClass = std::numeric_limits<ClassId>::max();
constexpr Address kUnplaced = UINT32_MAX;

/// Gives each state that can be reached its depth and its counter's bits, and `kAgain` the count.
void note_surroundings(std::vector<CounterState>& states, Address start) {
  struct Visit {
    Address address;
    std::uint32_t depth;
    std::uint32_t count;  // of a counter with both bounds
  };
  std::vector<bool> is_seen(states.size());
  for (std::vector<Visit> pending{{start, 0, 0}}; !pending.empty();) {
    auto [address, depth, count] = pending.back();
    pending.pop_back();
    if (is_seen[address]) continue;
    is_seen[address] = true;
    CounterState& state = states[address];
    state.depth = depth;
    if (state.kind == Kind::kOpen) ++depth;
    if (state.kind == Kind::kCommit) --depth;
    if (count > 0) state.bit_words = count / 32 + 1;
    if (state.kind == Kind::kEnter && state.min > 1 && state.max != kUnbounded) count = state.max;
    if (state.kind == Kind::kLeave) count = 0;
    if (state.kind == Kind::kAgain) state.max = count;
    pending.push_back({state.next, depth, count});
    pending.push_back({state.other, depth, count});
  }
}

/// The state that must be placed before this one and is not yet, if there is one.
Address awaited_by(const CounterState& state, const std::vector<CounterState>& states,
                   const std::vector<Address>& places) {
  if (state.kind == Kind::kMatch || state.kind == Kind::kClass) return kUnplaced;
  if (state.kind == Kind::kAgain) {
    const Address exit = states[state.next].other;
    return places[exit] == kUnplaced ? exit : kUnplaced;
  }
  if (places[state.next] == kUnplaced) return state.next;
  return places[state.other] == kUnplaced ? state.other : kUnplaced;
}

/// Depth first from the start. What follows a class is taken up only when the stack is empty.
CounterPart append_in_order(const std::vector<CounterState>& states, Address start,
                            std::vector<CounterState>& ordered) {
  const auto first = static_cast<std::uint32_t>(ordered.size());
  std::vector<Address> places(states.size(), kUnplaced);
  std::vector<Address> stack;
  for (std::vector<Address> roots{start}; !roots.empty() || !stack.empty();) {
    if (stack.empty()) {
      stack.push_back(roots.back());
      roots.pop_back();
    }
    const CounterState& state = states[stack.back()];
    if (places[stack.back()] != kUnplaced) {
      stack.pop_back();
    } else if (const Address awaited = awaited_by(state, states, places); awaited != kUnplaced) {
      stack.push_back(awaited);
    } else {
      places[stack.back()] = ordered.size() - first;
      ordered.push_back(state);
      (state.kind == Kind::kAgain ? stack : roots).push_back(state.next);
    }
  }
  std::uint32_t bit_words = 0;
  for (std::size_t i = first; i < ordered.size(); ++i) {
    ordered[i].first_bit_word = std::exchange(bit_words, bit_words + ordered[i].bit_words);
    ordered[i].next = places[ordered[i].next];
    ordered[i].other = places[ordered[i].other];
  }
  return {first, static_cast<std::uint32_t>(ordered.size() - first), places[start], bit_words};
}

}  // namespace

Node CounterMarks::round(Node body, const CounterState& opening, const CounterState& closing) {
  ends_.insert(ends_.end(), {opening, closing});
  return make_group(first_group_ + ends_.size() / 2 - 1, std::move(body));
}

Node CounterMarks::again() { return make_class(kAgainClass); }

CounterState CounterMarks::state_for(const Instruction& instruction) const {
  using Op = Instruction::Op;
  const std::uint32_t index = instruction.index;
  switch (instruction.op) {
    case Op::kClass:
      return {.kind = index == kAgainClass ? Kind::kAgain : Kind::kClass, .index = index};
    case Op::kSplit: return {.kind = Kind::kSplit};
    case Op::kAssert: return {.kind = Kind::kAssert, .assertion = instruction.assertion};
    case Op::kPeek: return {.kind = Kind::kPeek, .look = instruction.look, .index = index};
    case Op::kSave: break;
    default: return {.kind = Kind::kMatch};
  }
  if (index < 2 * first_group_) return {.kind = Kind::kSave, .index = index};
  return ends_[index - 2 * first_group_];
}

CounterPart CounterMarks::build(const Node& tree, std::vector<CounterState>& states) const {
  const Nfa nfa = build_nfa(tree, Direction::kForward, classes_);
  const auto past_idle = [&](Address address) {
    for (CounterState state;
         (state = state_for(nfa.instructions[address])).kind == Kind::kSave && state.index == 0;)
      address = nfa.instructions[address].next;
    return address;
  };
  std::vector<CounterState> unordered;
  unordered.reserve(nfa.instructions.size());
  for (const Instruction& instruction : nfa.instructions) {
    CounterState state = state_for(instruction);
    state.next = state.kind == Kind::kMatch ? unordered.size() : past_idle(instruction.next);
    state.other = state.kind == Kind::kSplit ? past_idle(instruction.other) : state.next;
    unordered.push_back(state);
  }
  note_surroundings(unordered, nfa.start);
  return append_in_order(unordered, nfa.start, states);
}

}  // namespace harrow::regex
