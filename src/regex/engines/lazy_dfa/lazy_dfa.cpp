#include "regex/engines/lazy_dfa/lazy_dfa.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace harrow::regex {
namespace {

constexpr std::size_t kMemoryBudget = std::size_t{16} << 20;
constexpr std::size_t kBytesPerMapEntry = 80;

constexpr char32_t kContextBits = 0xFFFF;
constexpr char32_t kAfterMatch = 0x10000;
constexpr char32_t kIgnoresMatch = 0x20000;

}  // namespace

LazyDfa::LazyDfa(const Nfa& nfa, const EquivalenceClasses& alphabet, const ClassTable& classes,
                 Direction direction)
    : nfa_(nfa),
      alphabet_(alphabet),
      classes_(classes),
      direction_(direction),
      stride_(alphabet_.meanings.size() + 1),
      visited_(nfa_.instructions.size()),
      parents_(nfa_.instructions.size()) {
  clear();
}

void LazyDfa::clear() {
  table_.clear();
  starts_.assign(4 * stride_, kMissing);
  states_.clear();
  keys_.clear();
  memory_bytes_ = 0;
}

LazyDfa::State LazyDfa::build_start(Symbol behind, EmptyMatch empty_match, Search search) {
  return intern(
      {alphabet_.meanings[behind].context |
           (empty_match == EmptyMatch::kForbidden ? kIgnoresMatch : 0),
       static_cast<char32_t>(search == Search::kHereOnly ? nfa_.start : nfa_.search_start)});
}

/// Adds to `next` where the thread is after the character ahead. Returns whether it matches before
/// that. Forwards, that ends the less preferred paths.
bool LazyDfa::follow(Address thread, char32_t header, const EquivalenceClasses::Meaning& ahead,
                     Key& next) {
  using Op = Instruction::Op;
  Context left = header & kContextBits;
  Context right = ahead.context;
  if (direction_ == Direction::kBackward) std::swap(left, right);
  bool matched = false;
  exits_.clear();
  pending_.assign(1, {thread, thread});
  while (!pending_.empty() && !(matched && direction_ == Direction::kForward)) {
    const auto [address, parent] = pending_.back();
    pending_.pop_back();
    if (std::exchange(visited_[address], transition_) == transition_) continue;
    parents_[address] = parent;
    const Instruction& instruction = nfa_.instructions[address];
    bool goes_on = false;
    switch (instruction.op) {
      case Op::kMatch:
        matched = (header & kIgnoresMatch) == 0;
        if (matched) exits_.push_back(address);
        break;
      case Op::kAnyCharacter: next.push_back(instruction.next); break;
      case Op::kClass:
        if (!classes_[instruction.index].contains(ahead.example)) break;
        next.push_back(instruction.next);
        exits_.push_back(address);
        break;
      case Op::kSplit: pending_.push_back({instruction.other, address}); [[fallthrough]];
      default: goes_on = alphabet_.passes(instruction, left, right);
    }
    if (goes_on) pending_.push_back({instruction.next, address});
  }
  return matched;
}

LazyDfa::Origin LazyDfa::origin_of(Address thread, State state, Symbol symbol) {
  const Key& from = *keys_[(state & ~kFlags) / stride_];
  const auto leads_there = [&](Address exit) {
    const Instruction& instruction = nfa_.instructions[exit];
    return thread == (instruction.op == Instruction::Op::kMatch ? kMatchThread : instruction.next);
  };
  Key next;
  ++transition_;
  for (const Address source : std::span(from).subspan(1)) {
    follow(source, from[0], alphabet_.meanings[symbol], next);
    const auto exit = std::ranges::find_if(exits_, leads_there);
    if (exit == exits_.end()) continue;
    saved_slots_.clear();
    for (Address address = *exit; address != source;) {
      address = parents_[address];
      const Instruction& instruction = nfa_.instructions[address];
      if (instruction.op == Instruction::Op::kSave) saved_slots_.push_back(instruction.index);
    }
    return {source, saved_slots_};
  }
  throw std::logic_error("a thread of the DFA has no origin");
}

LazyDfa::State LazyDfa::build_next(State state, Symbol symbol) {
  const std::size_t row = state & ~kFlags;
  const Key& from = *keys_[row / stride_];
  const EquivalenceClasses::Meaning& ahead = alphabet_.meanings[symbol];
  Key next{ahead.context};
  ++transition_;
  for (const Address thread : std::span(from).subspan(1)) {
    if (!follow(thread, from[0], ahead, next)) continue;
    next[0] |= kAfterMatch;
    if (direction_ == Direction::kForward) break;
  }
  ++transition_;
  const auto is_repeated = [&](Address thread) {
    return symbol == alphabet_.edge || std::exchange(visited_[thread], transition_) == transition_;
  };
  next.erase(std::remove_if(next.begin() + 1, next.end(), is_repeated), next.end());
  if (direction_ == Direction::kBackward) std::sort(next.begin() + 1, next.end());
  const State built = intern(next);
  return table_[row + symbol] = built;
}

LazyDfa::State LazyDfa::intern(const Key& key) {
  if (const auto found = states_.find(key); found != states_.end()) return found->second;
  memory_bytes_ += (key.size() + stride_) * sizeof(State) + kBytesPerMapEntry;
  if (memory_bytes_ > kMemoryBudget) return kMissing;
  const State state =
      table_.size() | ((key[0] & kAfterMatch) != 0 ? kMatched : 0) | (key.size() == 1 ? kDead : 0);
  table_.resize(table_.size() + stride_, kMissing);
  keys_.push_back(&states_.emplace(key, state).first->first);
  return state;
}

}  // namespace harrow::regex
