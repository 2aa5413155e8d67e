// A line tells, for each state at one position, after how many more iterations of the running
// counter a match can follow. Outside a counter that is zero. It follows from the line one
// character further on.
//
// Inside an atomic group only the first path to its end counts, even if nothing follows from there.
// So a failure keeps the depth to which its path got out, and a split does not look past it.
#pragma once

#include "base/plain_text.hpp"
#include "regex/engines/counters/count_store.hpp"
#include "regex/engines/counters/counter_plan.hpp"

namespace harrow::regex {

/// Where a line is computed, and from what. Lines are named by their first word.
struct LineStep {
  static constexpr std::size_t kNoLine = SIZE_MAX;

  std::size_t line;
  std::uint32_t at;
  std::size_t line_beyond = kNoLine;
  char32_t between = 0;
  bool may_match = true;
};

/// A bit for each look and position.
struct LookBits {
  std::size_t first;
  std::size_t words_each;

  HARROW_INLINE std::size_t word_of(std::uint32_t look, std::uint32_t at) const {
    return first + look * words_each + at / 32;
  }
};

/// A line has the outlines of a part's states, and then their bits if it has any.
struct LineShape {
  const CounterState* states;
  std::uint32_t size;
  bool has_bits;

  HARROW_INLINE CountSet set_of(std::size_t line, Address address) const {
    const std::size_t outline = line + std::size_t{address} * kOutlineWords;
    if (!has_bits) return {outline, 0, 0};
    const CounterState& state = states[address];
    return {outline, line + std::size_t{size} * kOutlineWords + state.first_bit_word,
            state.bit_words};
  }
};

template <class Text, class Scratch>
class CountStep {
 public:
  HARROW_INLINE CountStep(LineShape shape, const Classes& classes, const CountStore<Scratch>& store,
                          const Text& text, LookBits looks)
      : shape_(shape), classes_(classes), store_(store), text_(text), looks_(looks) {}

  /// Returns false if a state may have got a count that leads nowhere.
  [[gnu::noinline]] HARROW_HOST_DEVICE bool compute(const LineStep& step) const {
    bool is_sure = true;
    for (Address address = 0; address < shape_.size; ++address) {
      if (shape_.states[address].kind == Kind::kAgain) {
        address = settle_loop(address, step);
      } else if (!compute_state(address, step)) {
        is_sure = false;
      }
    }
    return is_sure;
  }

 private:
  using Kind = CounterState::Kind;

  /// A required iteration that matches nothing makes the loop's counts depend on themselves. If
  /// they grow once that way, they can grow up to the last. Returns the loop's last state.
  HARROW_HOST_DEVICE Address settle_loop(Address again, const LineStep& step) const {
    const Address head = shape_.states[again].next;
    const CountSet own = shape_.set_of(step.line, again);
    const CountSet found = shape_.set_of(step.line, head);
    store_.clear(own);
    for (int round = 0;; ++round) {
      for (Address address = again + 1; address <= head; ++address) compute_state(address, step);
      const CountOutline counts = store_.outline(found);
      if (counts.empty() || round == 2) return head;
      if (round == 0) {
        store_.copy(own, found);
      } else if (counts.most > store_.outline(own).most) {
        store_.fill(own, counts.least, shape_.states[again].max);
      } else {
        return head;
      }
    }
  }

  HARROW_INLINE bool compute_state(Address address, const LineStep& step) const {
    const CounterState& state = shape_.states[address];
    const CountSet own = shape_.set_of(step.line, address);
    const CountSet next = shape_.set_of(step.line, state.next);
    Certainty follows = Certainty::kNo;
    if (state.kind == Kind::kClass) {
      const bool passes =
          step.line_beyond != LineStep::kNoLine && classes_.contains(state.index, step.between);
      passes ? store_.copy(own, shape_.set_of(step.line_beyond, state.next)) : store_.clear(own);
    } else if (state.kind == Kind::kSplit) {
      choose(state, own, next, shape_.set_of(step.line, state.other));
    } else if (state.kind == Kind::kMatch || state.kind == Kind::kEnter) {
      if (state.kind == Kind::kEnter) follows = store_.has_one_of(next, state.min, state.max);
      const bool passes = state.kind == Kind::kEnter ? follows != Certainty::kNo : step.may_match;
      passes ? store_.fill(own, 0, 0) : store_.clear(own);
    } else if (state.kind == Kind::kLeave) {
      store_.is_empty(next) ? store_.clear(own) : store_.fill(own, 0, 0);
    } else if (state.kind == Kind::kIterate) {
      store_.raise(own, next, state.max);
    } else if (state.kind == Kind::kCommit && store_.is_empty(next)) {
      store_.clear(own, std::min(store_.outline(next).gap, state.depth - 1));
    } else {
      const bool matters = state.depth > 0 || !store_.is_empty(next);
      matters&& holds(state, step.at) ? store_.copy(own, next) : store_.clear(own);
    }
    return follows != Certainty::kPerhaps;
  }

  HARROW_INLINE void choose(const CounterState& split, CountSet own, CountSet first,
                            CountSet second) const {
    if (split.depth == 0) return store_.unite(own, first, second);
    const CountOutline counts = store_.outline(first);
    store_.copy(own, !counts.empty() || counts.gap < split.depth ? first : second);
  }

  HARROW_INLINE bool holds(const CounterState& state, std::uint32_t at) const {
    switch (state.kind) {
      case Kind::kAssert: return classes_.holds_at(state.assertion, text_, at);
      case Kind::kPeek: return classes_.sees(state.index, state.look, text_, at);
      case Kind::kLook: return (store_.word(looks_.word_of(state.index, at)) >> at % 32 & 1) != 0;
      default: return true;
    }
  }

  LineShape shape_;
  const Classes& classes_;
  CountStore<Scratch> store_;
  Text text_;
  LookBits looks_;
};

}  // namespace harrow::regex
