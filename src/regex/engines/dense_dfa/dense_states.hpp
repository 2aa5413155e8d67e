// The states of a table DFA, by the subset construction extended to lookaround.
//
// A look at text that has been passed is followed all along: the state holds its body's paths from
// every earlier start, so it is known wherever it is asked. A look at text to come is a condition
// that the asking thread takes with it, namely the paths of the body from there, until one of them
// ends or none is left. A thread that matches under conditions waits in its place among the others,
// and counts the characters since. That count is the match's age, and if it has no bound the states
// never end. A table for presence keeps no ages, so it can take a lookahead of any length.
//
// An atomic group is conditions too: each later choice in it asks that the earlier one fails.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "regex/engines/dense_dfa/dense_dfa.hpp"

namespace harrow::regex {

class DenseStates {
 public:
  using Id = std::uint32_t;

  struct Step {
    Id state;
    bool has_matched;
  };

  DenseStates(const Nfa& nfa, const ClassTable& classes, const EquivalenceClasses& alphabet,
              DenseKind kind);

  /// See `DenseDfa` for these four.
  Id first();
  Step step(Id from, Symbol symbol);
  Id sequel(Id of);
  std::uint32_t age(Id of) const { return states_[of].best.value_or(Match{}).age; }

  bool has_match(Id state) const { return states_[state].best.has_value(); }
  bool is_dead(Id state) const {
    return states_[state].mode != Mode::kIdle && states_[state].threads.empty();
  }
  /// They are numbered from 0, as they are met.
  std::size_t count() const { return states_.size(); }
  /// Whether they have taken all the time or memory that a table may.
  bool is_exhausted() const;

 private:
  template <class Value>
  class Numbered {
   public:
    Id add(Value value) {
      const auto [entry, is_new] = ids_.try_emplace(std::move(value), values_.size());
      if (is_new) values_.push_back(&entry->first);
      return entry->second;
    }
    const Value& operator[](Id id) const { return *values_[id]; }
    std::size_t size() const { return values_.size(); }

   private:
    std::map<Value, Id> ids_;
    std::vector<const Value*> values_;
  };

  using Paths = std::vector<Address>;  // sorted

  /// What is known of the text that has been passed.
  struct Past {
    Context context = 0;
    std::vector<Paths> looks;  // by subroutine
    auto operator<=>(const Past&) const = default;
  };
  struct Condition {
    bool is_negated;
    Paths paths;
    auto operator<=>(const Condition&) const = default;
  };
  using Conditions = std::vector<Condition>;  // sorted
  struct Match {
    std::uint32_t age = 0;
    Id past = 0;  // at its end, for the next search
    bool is_empty = false;
    auto operator<=>(const Match&) const = default;
  };
  struct Thread {
    Match match;  // if it waits with one
    Address address;
    Id conditions;
    auto operator<=>(const Thread&) const = default;
  };
  enum class Mode : std::uint8_t { kIdle, kSearching, kForbidsEmpty };
  struct State {
    Mode mode = Mode::kSearching;
    Id past = 0;
    std::optional<Match> best;
    std::vector<Thread> threads;  // in order of preference
    auto operator<=>(const State&) const = default;
  };
  struct Advanced {
    bool has_ended = false;
    Paths paths;
  };

  /// The step that is being built.
  struct Reading {
    Symbol symbol;
    Context left;
    Context right;
    std::vector<bool> holds;  // by subroutine, for the looks at passed text
    bool has_matched = false;
  };

  Id begin(Id past, Mode mode);
  Id add(State state);
  bool looks_at_passed_text(const Subroutine& subroutine) const;
  Id pass_symbol(const State& from);
  void follow(const Thread& thread, const State& from, State& next);
  void reach_match(Thread thread, State& next);
  std::optional<Id> with_conditions(Id kept, const Conditions& more);
  Advanced advance(Paths paths);
  bool consumes(const Instruction& instruction) const;
  bool is_first_visit(Address address, Id conditions);

  const Nfa& nfa_;
  const ClassTable& classes_;
  const EquivalenceClasses& alphabet_;
  DenseKind kind_;
  Numbered<Past> pasts_;
  Numbered<Conditions> conditions_;
  Numbered<State> states_;
  Reading reading_{};
  struct Visits {
    std::uint64_t round = 0;
    std::vector<Id> conditions;
    std::uint64_t advance = 0;
  };
  std::vector<Visits> visits_;  // by address
  std::uint64_t round_ = 0;
  std::uint64_t advance_ = 0;
  std::vector<std::pair<Address, Id>> pending_;
  std::size_t work_ = 0;
};

}  // namespace harrow::regex
