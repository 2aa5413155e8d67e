#include "regex/engines/dense_dfa/dense_states.hpp"

#include <algorithm>

namespace harrow::regex {
namespace {

using Op = Instruction::Op;

/// In instructions visited. What is stored counts for more, which bounds the memory too.
constexpr std::size_t kMostWork = std::size_t{1} << 26;
constexpr std::size_t kWorkToStore = 32;

constexpr DenseStates::Id kNoConditions = 0;

template <class Values>
void sort_unique(Values& values) {
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
}

}  // namespace

DenseStates::DenseStates(const Nfa& nfa, const ClassTable& classes,
                         const EquivalenceClasses& alphabet, DenseKind kind)
    : nfa_(nfa),
      classes_(classes),
      alphabet_(alphabet),
      kind_(kind),
      visits_(nfa.instructions.size()) {
  pasts_.add({.looks = std::vector<Paths>(nfa.subroutines.size())});
  conditions_.add({});
}

bool DenseStates::is_exhausted() const { return work_ > kMostWork; }

DenseStates::Id DenseStates::first() {
  if (kind_ == DenseKind::kStarts) return add({.mode = Mode::kIdle});
  return begin(pasts_.add({alphabet_.meanings[alphabet_.edge].context, pasts_[0].looks}),
               Mode::kSearching);
}

DenseStates::Id DenseStates::begin(Id past, Mode mode) {
  return add({.mode = mode, .past = past, .threads = {{.address = nfa_.search_start}}});
}

DenseStates::Id DenseStates::sequel(Id of) {
  const State& state = states_[of];
  if (state.mode == Mode::kIdle) return begin(state.past, Mode::kSearching);
  if (kind_ == DenseKind::kStarts) {
    State waiting = state;
    std::erase_if(waiting.threads, [](const Thread& thread) { return thread.match.age == 0; });
    return add(std::move(waiting));
  }
  if (kind_ == DenseKind::kPresence || !is_dead(of) || !state.best) return of;
  return begin(state.best->past, state.best->is_empty ? Mode::kForbidsEmpty : Mode::kSearching);
}

DenseStates::Id DenseStates::add(State state) {
  if (state.mode != Mode::kIdle && state.threads.empty()) state.past = 0;
  const std::size_t threads = state.threads.size();
  const std::size_t known = states_.size();
  const Id id = states_.add(std::move(state));
  if (id == known) work_ += kWorkToStore * threads;
  return id;
}

DenseStates::Step DenseStates::step(Id from, Symbol symbol) {
  if (is_dead(from)) return {from, false};
  const State& state = states_[from];
  reading_ = {symbol, pasts_[state.past].context, alphabet_.meanings[symbol].context};
  if (kind_ == DenseKind::kStarts) std::swap(reading_.left, reading_.right);
  State next{.mode = state.mode == Mode::kIdle ? Mode::kIdle : Mode::kSearching,
             .past = pass_symbol(state),
             .best = state.best};
  ++round_;
  for (const Thread& thread : state.threads) follow(thread, state, next);
  if (kind_ == DenseKind::kPresence && reading_.has_matched) next.threads.clear();
  // Without preferences, a set has one order. Backwards, it puts the longest matches first.
  if (kind_ != DenseKind::kEnds) std::ranges::sort(next.threads);
  ++round_;
  std::erase_if(next.threads, [&](const Thread& thread) {
    // Backwards, a path that goes on may yet be given up, so it cannot stand in for a match.
    const bool waits = kind_ == DenseKind::kStarts && thread.match.age > 0;
    return !waits && !is_first_visit(thread.address, thread.conditions);
  });
  return {add(std::move(next)), reading_.has_matched};
}

bool DenseStates::looks_at_passed_text(const Subroutine& subroutine) const {
  return subroutine.look.is_behind != (kind_ == DenseKind::kStarts);
}

/// Notes which of the looks at passed text hold before the symbol, and returns the past after it.
DenseStates::Id DenseStates::pass_symbol(const State& from) {
  Past past{alphabet_.meanings[reading_.symbol].context, pasts_[from.past].looks};
  std::size_t size = past.looks.size();
  reading_.holds.resize(past.looks.size());
  for (std::size_t i = 0; i < past.looks.size(); ++i) {
    const Subroutine& subroutine = nfa_.subroutines[i];
    if (!looks_at_passed_text(subroutine)) continue;
    past.looks[i].push_back(subroutine.start);
    Advanced advanced = advance(std::move(past.looks[i]));
    reading_.holds[i] = advanced.has_ended != subroutine.look.is_negated;
    past.looks[i] = std::move(advanced.paths);
    size += past.looks[i].size();
  }
  const std::size_t known = pasts_.size();
  const Id id = pasts_.add(std::move(past));
  work_ += (id == known ? kWorkToStore : 1) * size;
  return id;
}

/// Adds to `next` where the thread is after the symbol. Forwards, a match ends the paths that are
/// less preferred.
void DenseStates::follow(const Thread& thread, const State& from, State& next) {
  const auto is_cut = [&] { return reading_.has_matched && kind_ != DenseKind::kStarts; };
  if (is_cut()) return;
  const std::optional<Id> left = with_conditions(kNoConditions, conditions_[thread.conditions]);
  if (!left) return;
  pending_.assign(1, {thread.address, *left});
  while (!pending_.empty() && !is_cut() && !is_exhausted()) {
    const auto [address, conditions] = pending_.back();
    pending_.pop_back();
    if (!is_first_visit(address, conditions)) continue;
    const Instruction& instruction = nfa_.instructions[address];
    if (instruction.op == Op::kMatch) {
      Thread matching{thread.match, address, conditions};
      if (kind_ == DenseKind::kEnds && thread.match.age == 0)
        matching.match = {.past = from.past, .is_empty = thread.address == nfa_.search_start};
      if (from.mode != Mode::kForbidsEmpty) reach_match(matching, next);
    } else if (instruction.op == Op::kCall) {
      const Subroutine& look = nfa_.subroutines[instruction.index];
      if (looks_at_passed_text(look)) {
        if (reading_.holds[instruction.index]) pending_.emplace_back(instruction.other, conditions);
      } else if (const auto all =
                     with_conditions(conditions, {{look.look.is_negated, {look.start}}})) {
        pending_.emplace_back(instruction.other, *all);
      }
    } else if (consumes(instruction)) {
      next.threads.push_back({.address = instruction.next, .conditions = conditions});
    } else if (instruction.op == Op::kReturn ||
               alphabet_.passes(instruction, reading_.left, reading_.right)) {
      const std::optional<Id> otherwise =
          instruction.is_exclusive ? with_conditions(conditions, {{true, {instruction.next}}})
                                   : conditions;
      if (instruction.op == Op::kSplit && otherwise)
        pending_.emplace_back(instruction.other, *otherwise);
      pending_.emplace_back(instruction.next, conditions);
    }
  }
}

void DenseStates::reach_match(Thread thread, State& next) {
  if (reading_.has_matched) return;
  if (thread.conditions == kNoConditions) {
    reading_.has_matched = true;
    next.best = thread.match;
    return;
  }
  if (kind_ != DenseKind::kPresence) ++thread.match.age;
  next.threads.push_back(thread);
}

/// Takes `more` past the symbol, and adds those that are still open. Nothing if one fails.
std::optional<DenseStates::Id> DenseStates::with_conditions(Id kept, const Conditions& more) {
  if (more.empty()) return kept;
  Conditions all = conditions_[kept];
  for (const Condition& condition : more) {
    Advanced advanced = advance(condition.paths);
    if (!advanced.has_ended && !advanced.paths.empty()) {
      all.push_back({condition.is_negated, std::move(advanced.paths)});
    } else if (advanced.has_ended == condition.is_negated) {
      return std::nullopt;
    }
  }
  sort_unique(all);
  for (const Condition& condition : all) work_ += kWorkToStore * condition.paths.size();
  return conditions_.add(std::move(all));
}

/// For the paths of a look's body: whether one ends before the symbol, and where they are after it.
DenseStates::Advanced DenseStates::advance(Paths paths) {
  Advanced advanced;
  ++advance_;
  while (!paths.empty()) {
    const Address address = paths.back();
    paths.pop_back();
    ++work_;
    if (std::exchange(visits_[address].advance, advance_) == advance_) continue;
    const Instruction& instruction = nfa_.instructions[address];
    if (instruction.op == Op::kReturn) {
      advanced.has_ended = true;
    } else if (consumes(instruction)) {
      advanced.paths.push_back(instruction.next);
    } else if (alphabet_.passes(instruction, reading_.left, reading_.right)) {
      if (instruction.op == Op::kSplit) paths.push_back(instruction.other);
      paths.push_back(instruction.next);
    }
  }
  sort_unique(advanced.paths);
  return advanced;
}

bool DenseStates::consumes(const Instruction& instruction) const {
  if (reading_.symbol == alphabet_.edge) return false;
  return instruction.op == Op::kAnyCharacter ||
         (instruction.op == Op::kClass &&
          classes_[instruction.index].contains(alphabet_.meanings[reading_.symbol].example));
}

/// A thread adds nothing to an earlier one at its address that has no other conditions.
bool DenseStates::is_first_visit(Address address, Id conditions) {
  Visits& visits = visits_[address];
  if (std::exchange(visits.round, round_) != round_) visits.conditions.clear();
  work_ += 1 + visits.conditions.size() * (1 + conditions_[conditions].size());
  for (const Id earlier : visits.conditions) {
    if (earlier == conditions ||
        std::ranges::includes(conditions_[conditions], conditions_[earlier])) {
      return false;
    }
  }
  visits.conditions.push_back(conditions);
  return true;
}

}  // namespace harrow::regex
