// The counters, as one source for the host and for devices.
//
// Written out, `(\w+ ?){1,5000};` has a path in each of its 5,000 copies at once, since its body
// can split the same text in many ways. Here there is one copy. A backward pass finds, for each
// state and position, after how many more iterations a match can follow. A forward walk then
// counts, and at each choice takes the first way that can end with a count within the bounds. That
// is `re`'s path, and no step depends on the size of the count.
//
// The outline of a set may hold too many counts, but never too few. So a walk that arrives is
// right, and after one that finds no way on the row is done again with a bit for each count. That
// takes a repeat with a least and a greatest count, and a text whose counts have uneven gaps.
#pragma once

#include "regex/engines/backtrack/subroutines.hpp"
#include "regex/engines/counters/counts_ahead.hpp"

namespace harrow::regex {

/// With its scratch, all that a counted search keeps of a row between two attempts.
struct CountedSearchState {
  enum class Sets : std::uint32_t { kNotComputed, kOutlines, kBits };

  SearchState backtracker;
  CountPlace place;
  Sets sets;

  HARROW_INLINE static CountedSearchState of_new_row(const CounterMachine& machine,
                                                     std::uint32_t size) {
    return {SearchState::of_new_row(machine.backtracker, size), {}, Sets::kNotComputed};
  }
};

/// It is used as `Backtracker` is, and with the same scratch.
template <class Text, class Scratch>
class CountedSearch {
 public:
  HARROW_INLINE CountedSearch(const CounterMachine& machine, Scratch& scratch)
      : machine_(machine), backtracker_(machine.backtracker, scratch), ahead_(machine, scratch) {}

  template <class Found>
  HARROW_INLINE MatchError search(const Text& text, Found&& found) {
    begin_row(text);
    return find_matches(*this, text, machine_.backtracker, found);
  }

  HARROW_INLINE void begin_row(const Text& text) {
    resume_row(text, CountedSearchState::of_new_row(machine_, text.size));
  }
  HARROW_INLINE void resume_row(const Text& text, const CountedSearchState& search_state) {
    text_ = text;
    sets_ = search_state.sets;
    error_ = MatchError::kNone;
    backtracker_.resume_row(text, search_state.backtracker);
    if (sets_ != Sets::kNotComputed) ahead_.resume(text, sets_ == Sets::kBits, search_state.place);
  }
  HARROW_INLINE CountedSearchState search_state() const {
    return {backtracker_.search_state(), ahead_.place(), sets_};
  }

  HARROW_INLINE std::uint32_t match_at(std::uint32_t start, std::uint32_t least_end) {
    if (!counts()) return backtrack(machine_.backtracker.start, start, least_end);
    for (bool is_ready = sets_ != Sets::kNotComputed; is_ready || refine(); is_ready = false) {
      while (ahead_.position() < start) ahead_.advance();
      if (least_end > start) ahead_.forbid_match_here();
      if (ahead_.store().is_empty(ahead_[machine_.main.start])) break;
      if (!walks()) return backtrack(machine_.verifier, start, least_end);
      if (walk()) return ahead_.position();
    }
    return kUnset;
  }
  HARROW_INLINE MatchError error() const {
    return error_ != MatchError::kNone ? error_ : backtracker_.error();
  }

  HARROW_INLINE Span group(std::uint32_t number) const {
    if (!walks()) return backtracker_.group(number);
    if (2 * number >= machine_.backtracker.slot_count) return {kUnset, kUnset};
    return {slot(2 * number), slot(2 * number + 1)};
  }

 private:
  using Kind = CounterState::Kind;
  using Sets = CountedSearchState::Sets;

  /// The running counter, as the bounds on the iterations that are still to begin.
  struct Counter {
    std::int64_t least = 0;
    std::int64_t most = 0;
    std::uint32_t iteration_start = kUnset;
    /// The greatest count with which this iteration would have taken an earlier choice.
    std::int64_t passed_over = -1;
  };

  [[gnu::noinline]] HARROW_HOST_DEVICE std::uint32_t backtrack(Address entry, std::uint32_t start,
                                                               std::uint32_t least_end = 0) {
    return backtracker_.match_from(entry, start, least_end);
  }

  HARROW_INLINE bool counts() const { return machine_.main.size > 0; }
  HARROW_INLINE bool walks() const { return counts() && machine_.verifier == kNoVerifier; }
  HARROW_INLINE std::uint32_t& slot(std::uint32_t index) const {
    return ahead_.store().word(index);
  }

  /// Computes the row's sets, finer than before. Returns false if there is error.
  [[gnu::noinline]] HARROW_HOST_DEVICE bool refine() {
    while (error() == MatchError::kNone) {
      const bool has_finer =
          sets_ == Sets::kNotComputed || (sets_ == Sets::kOutlines && machine_.bit_words > 0);
      sets_ = sets_ == Sets::kNotComputed ? Sets::kOutlines : Sets::kBits;
      ahead_.resume(text_, sets_ == Sets::kBits, {});
      if (!has_finer || !ahead_.reserve()) {
        error_ = MatchError::kOutOfScratch;
      } else if (find_looks()) {
        backtracker_.begin_row(text_);
        ahead_.open();
        return true;
      }
    }
    return false;
  }

  HARROW_INLINE bool find_looks() {
    for (std::uint32_t i = 0; i < machine_.look_count; ++i) {
      if (machine_.looks[i].body.size > 0 && !ahead_.count_look(i)) return false;
      if (machine_.looks[i].is_searched && !search_look(i)) return false;
    }
    return true;
  }

  HARROW_INLINE bool search_look(std::uint32_t index) {
    const CounterLook& look = machine_.looks[index];
    backtracker_.begin_row(text_);
    for (std::uint32_t at = 0;; at += character_at(text_, at).length) {
      if (look.body.size == 0 || ahead_.look_holds(index, at) != look.look.is_negated)
        ahead_.note_look(index, at, backtrack(look.entry, at) != kUnset);
      if (backtracker_.error() != MatchError::kNone) return false;
      if (at == text_.size) return true;
    }
  }

  /// Takes the cursor to the end of the match that starts at it. Returns false at a dead end.
  [[gnu::noinline]] HARROW_HOST_DEVICE bool walk() {
    for (std::uint32_t i = 0; i < machine_.backtracker.slot_count; ++i) slot(i) = kUnset;
    Counter counter;
    for (Address address = machine_.main.start;;) {
      const CounterState& state = machine_.states[machine_.main.first + address];
      Address next = state.next;
      switch (state.kind) {
        case Kind::kMatch: return true;
        case Kind::kClass: ahead_.advance(); break;
        case Kind::kSplit:
          if (may_take(next, counter)) break;
          next = state.other;
          if (!may_take(next, counter)) return false;
          break;
        case Kind::kSave: slot(state.index) = ahead_.position(); break;
        case Kind::kLook:
          if (!take_groups(machine_.looks[state.index])) return false;
          break;
        case Kind::kEnter:
        case Kind::kLeave: counter = {state.min, state.max}; break;
        case Kind::kIterate:
          counter = {counter.least - 1, counter.most - 1, ahead_.position()};
          break;
        case Kind::kAgain: skip_empty_iterations(address, counter); break;
        default: break;  // a condition, which the sets have taken into account
      }
      address = next;
    }
  }

  HARROW_INLINE bool may_take(Address address, Counter& counter) const {
    const std::int64_t count = ahead_.store().last_up_to(ahead_[address], counter.most);
    if (count >= std::max<std::int64_t>(counter.least, 0)) return true;
    counter.passed_over = std::max(counter.passed_over, count);
    return false;
  }

  /// After an empty iteration the next ones take the same path, until the count forces another.
  HARROW_INLINE void skip_empty_iterations(Address again, Counter& counter) const {
    if (ahead_.position() != counter.iteration_start) return;
    counter.least = counter.most = std::max<std::int64_t>(
        ahead_.store().outline(ahead_[again]).least, counter.passed_over + 1);
  }

  HARROW_INLINE bool take_groups(const CounterLook& look) {
    if (look.first_group == look.end_group) return true;
    if (backtrack(look.entry, ahead_.position()) == kUnset) return false;
    for (std::uint32_t number = look.first_group; number < look.end_group; ++number) {
      const Span span = backtracker_.group(number);
      if (span.end == kUnset) continue;
      slot(2 * number) = span.start;
      slot(2 * number + 1) = span.end;
    }
    return true;
  }

  const CounterMachine& machine_;
  Backtracker<Text, Scratch> backtracker_;
  CountsAhead<Text, Scratch> ahead_;
  Text text_{};
  Sets sets_ = Sets::kNotComputed;
  MatchError error_ = MatchError::kNone;
};

}  // namespace harrow::regex
