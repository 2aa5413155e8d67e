// The backtracker, as one source for the host and for devices.
//
// It tries the automaton's paths in order, as `re` does, but enters no (instruction, position) pair
// twice. A pair seen before has failed and would fail again, or else closes a cycle that consumes
// nothing, which Thompson's rule cuts. That holds from one start to the next and from
// one match to the next, so all the matches of a row together take linear time. The one exception
// is the position where a match ends, whose pairs are forgotten because they led to it.
//
// The body of a lookaround or an atomic group is a subroutine, which returns at its first success
// and is never resumed. There a pair seen before may also have succeeded. So a subroutine leaves a
// trail of its joins on the stack, and on success notes for each where the subroutine ended and
// which groups it set from there on. A later call that meets such a pair returns at once with the
// same outcome.
//
// Pairs from which a backreference or a conditional can be reached are not remembered, since their
// future depends on the groups. A budget of steps bounds those.
#pragma once

#include <cstdint>

#include "regex/engines/backtrack/visited_set.hpp"
#include "regex/matches/match_error.hpp"
#include "regex/matches/span.hpp"

namespace harrow::regex {

struct Frame {
  // The top bits of `target` tell what the frame is.
  static constexpr std::uint32_t kChoice = 0;          // an address to try at the position
  static constexpr std::uint32_t kRestore = 1U << 30;  // a slot and its earlier value
  static constexpr std::uint32_t kTrail = 2U << 30;    // a join passed inside a subroutine
  static constexpr std::uint32_t kCall = 3U << 30;     // the call that is running
  static constexpr std::uint32_t kKind = 3U << 30;

  std::uint32_t target;
  std::uint32_t position;
};
HARROW_RECORD(Frame, target, position);

/// With its scratch, all that a search keeps of a row between two attempts.
struct SearchState {
  std::int64_t steps_left;
  LogExtent log;
  std::uint32_t captures;

  HARROW_INLINE static SearchState of_new_row(const Machine& machine, std::uint32_t size) {
    return {static_cast<std::int64_t>(machine.step_budget + kFreeStepsPerByte * size), {}, 0};
  }
};

/// Calls `found(start, end)` for each match of a search's row while that returns true.
template <class Search, class Text, class Found>
HARROW_INLINE MatchError find_matches(Search& search, const Text& text, const Machine& machine,
                                      Found& found) {
  for (std::uint32_t start = 0, least_end = 0; !machine.is_anchored || start == 0;) {
    const std::uint32_t end = search.match_at(start, least_end);
    if (end != kUnset && !found(start, end)) break;
    if (end == kUnset || (end == start && machine.after_empty == AfterEmpty::kNextCharacter)) {
      if (start == text.size || search.error() != MatchError::kNone) break;
      start += character_at(text, start).length;
      continue;
    }
    least_end = start == end ? end + 1 : 0;
    start = end;
  }
  return search.error();
}

/// `Scratch` has `frame(i)`, `word(area, i)`, and `reserve_frames(n)` and `reserve(area, n)`, which
/// return whether there is room. Its slots, twice `machine.slot_count`, are reserved already. Its
/// `pause()` is called now and then, and may throw.
template <class Text, class Scratch>
class Backtracker {
 public:
  HARROW_INLINE Backtracker(const Machine& machine, Scratch& scratch)
      : machine_(machine), scratch_(scratch), log_(machine.memo, scratch) {}

  template <class Found>
  HARROW_INLINE MatchError search(const Text& text, Found&& found) {
    begin_row(text);
    return find_matches(*this, text, machine_, found);
  }

  /// Finds the groups of a known match. A subroutine may read past its end.
  HARROW_INLINE MatchError retrace(const Text& text, Span match, bool has_subroutines) {
    begin_row(text);
    if (!has_subroutines) limit_ = match.end;
    match_at(match.start, match.end);
    return error_;
  }

  HARROW_INLINE void begin_row(const Text& text) {
    resume_row(text, SearchState::of_new_row(machine_, text.size));
  }
  HARROW_INLINE void resume_row(const Text& text, const SearchState& search_state) {
    text_ = text;
    limit_ = text.size;
    error_ = MatchError::kNone;
    steps_left_ = search_state.steps_left;
    captures_ = search_state.captures;
    log_.resume(search_state.log);
  }
  HARROW_INLINE SearchState search_state() const { return {steps_left_, log_.extent(), captures_}; }

  /// The end of the first match at `start` that ends at `least_end` or later, or `kUnset`. The next
  /// call must not start before this one's end.
  HARROW_INLINE std::uint32_t match_at(std::uint32_t start, std::uint32_t least_end) {
    return match_from(machine_.start, start, least_end);
  }
  HARROW_INLINE std::uint32_t match_from(Address entry, std::uint32_t start,
                                         std::uint32_t least_end) {
    if (text_.size - start < machine_.least_bytes || !is_plausible(entry, start)) return kUnset;
    least_end_ = least_end;
    const std::uint32_t end = attempt(entry, start);
    if (end != kUnset) log_.forget_main_marks(end);
    return end;
  }
  HARROW_INLINE MatchError error() const { return error_; }

  /// Of the last match. It is unset if the pattern has no such group.
  HARROW_INLINE Span group(std::uint32_t number) const {
    if (2 * number >= machine_.slot_count) return {kUnset, kUnset};
    return {slot(2 * number), slot(2 * number + 1)};
  }

 private:
  using Op = Instruction::Op;

  struct Place {
    Address address;
    std::uint32_t at;
  };
  static constexpr Address kFailed = UINT32_MAX;
  static constexpr std::int64_t kStepsBetweenPauses = 1 << 18;

  HARROW_INLINE std::uint32_t& slot(std::uint32_t index) const {
    return scratch_.word(Area::kSlots, index);
  }

  HARROW_INLINE bool is_plausible(Address address, std::uint32_t at) const {
    return machine_.may_match(address, text_, at);
  }

  HARROW_INLINE Place give_up(MatchError error) {
    error_ = error;
    return {kFailed, 0};
  }

  HARROW_INLINE void push(std::uint32_t target, std::uint32_t position) {
    if (!scratch_.reserve_frames(depth_ + 1)) {
      give_up(MatchError::kOutOfScratch);
      return;
    }
    scratch_.frame(depth_++) = Frame{target, position};
  }

  HARROW_INLINE void save(std::uint32_t index, std::uint32_t at) {
    if (depth_ > 0) push(Frame::kRestore | index, slot(index));
    slot(index) = at;
    has_saved_ = true;
  }

  /// Returns the end of the match at `start`, or `kUnset`.
  HARROW_HOST_DEVICE std::uint32_t attempt(Address entry, std::uint32_t start) {
    if (log_.advance_to(start)) captures_ = 0;
    depth_ = 0;
    for (std::uint32_t i = 0; has_saved_ && i < machine_.slot_count; ++i) slot(i) = kUnset;
    has_saved_ = false;
    Place place{entry, start};
    while (true) {
      while (place.address != kFailed) {
        if (machine_.instructions[place.address].op == Op::kMatch && place.at >= least_end_) {
          return error_ == MatchError::kNone ? place.at : kUnset;
        }
        place = step(place);
      }
      if (depth_ == 0 || error_ != MatchError::kNone) return kUnset;
      place = back_up(scratch_.frame(--depth_));
    }
  }

  HARROW_INLINE Place back_up(Frame frame) {
    const std::uint32_t kind = frame.target & Frame::kKind;
    const std::uint32_t index = frame.target & ~Frame::kKind;
    if (kind == Frame::kChoice) return {index, frame.position};
    if (kind == Frame::kRestore) slot(index) = frame.position;
    if (kind == Frame::kCall) {
      const Instruction& call = machine_.instructions[index];
      if (machine_.subroutines[call.index].look.is_negated) return {call.other, frame.position};
    }
    return {kFailed, 0};
  }

  HARROW_INLINE Place step(Place place) {
    if (--steps_left_ < 0) return give_up(MatchError::kOutOfSteps);
    if ((steps_left_ & (kStepsBetweenPauses - 1)) == 0) scratch_.pause();
    const auto [address, at] = place;
    const InstructionFacts& facts = machine_.instruction_facts[address];
    if (facts.mark != InstructionFacts::kNone) {
      if (!log_.cover(at)) return give_up(MatchError::kOutOfScratch);
      if (log_.mark(at, facts.mark)) {
        const bool succeeded = facts.is_in_subroutine && log_.is_marked(at, facts.mark + 1);
        return succeeded ? return_as_before(facts, at) : Place{kFailed, 0};
      }
      if (facts.is_in_subroutine) push(Frame::kTrail | address, at);
    }
    const Instruction& instruction = machine_.instructions[address];
    const Classes& classes = machine_.classes;
    const auto only_if = [&](bool passes, std::uint32_t to) {
      return Place{passes ? instruction.next : kFailed, to};
    };
    if (instruction.op == Op::kClass) {
      if (at == limit_) return {kFailed, 0};
      const Character next = character_at(text_, at);
      return only_if(classes.contains(instruction.index, next.point), at + next.length);
    }
    if (instruction.op == Op::kSplit)
      return choose(instruction, facts.is_run ? skip_run(facts, at) : at);
    switch (instruction.op) {
      case Op::kSave: save(instruction.index, at); return {instruction.next, at};
      case Op::kAssert: return only_if(classes.holds_at(instruction.assertion, text_, at), at);
      case Op::kPeek:
        return only_if(classes.sees(instruction.index, instruction.look, text_, at), at);
      case Op::kClassBefore: {
        if (at == 0) return {kFailed, 0};
        const Character last = character_before(text_, at);
        return only_if(classes.contains(instruction.index, last.point), at - last.length);
      }
      case Op::kCall: return call(address, at);
      case Op::kReturn: return return_from_routine(at);
      case Op::kIfSet:
        return {is_set(instruction.index) ? instruction.next : instruction.other, at};
      case Op::kBackreference: return repeat_group(instruction, at);
      default: return {kFailed, 0};
    }
  }

  /// Passes the bytes at which a loop over one class has no choice, and leaves no mark on them. It
  /// stops at set positions, where the marks end any other path that comes this way.
  HARROW_INLINE std::uint32_t skip_run(const InstructionFacts& loop, std::uint32_t at) const {
    constexpr std::uint32_t kLongestSkip = 64;
    const std::uint32_t limit =
        std::min(limit_, (at + kLongestSkip - 1) / kLongestSkip * kLongestSkip);
    for (std::uint8_t byte;
         at < limit && (byte = text_[at]) < 0x80 && has_bit(loop.skipped.data(), byte);)
      ++at;
    return at;
  }

  HARROW_INLINE Place choose(const Instruction& split, std::uint32_t at) {
    // A choice that the next byte rules out is not kept, so that long rows need little stack.
    if (!is_plausible(split.next, at)) return {split.other, at};
    if (is_plausible(split.other, at)) {
      // Nor are those that a sure match comes before.
      const InstructionFacts& other = machine_.instruction_facts[split.other];
      if (other.is_certain && !other.is_in_subroutine && at >= least_end_) depth_ = 0;
      push(split.other, at);
    }
    return {error_ == MatchError::kNone ? split.next : kFailed, at};
  }

  HARROW_INLINE bool is_set(std::uint32_t group) const {
    return slot(2 * group + 1) != kUnset && slot(2 * group) <= slot(2 * group + 1);
  }

  // In subroutines.hpp.
  HARROW_HOST_DEVICE Place call(Address address, std::uint32_t at);
  HARROW_HOST_DEVICE Place return_from_routine(std::uint32_t end);
  HARROW_HOST_DEVICE Place return_as_before(const InstructionFacts& facts, std::uint32_t at);
  HARROW_HOST_DEVICE std::size_t running_call() const;
  HARROW_HOST_DEVICE void note_successes(const Subroutine& subroutine, std::size_t call,
                                         std::uint32_t end);
  HARROW_HOST_DEVICE Place repeat_group(const Instruction& instruction, std::uint32_t at);
  HARROW_HOST_DEVICE char32_t fold(char32_t point, Folding folding) const;

  const Machine& machine_;
  Scratch& scratch_;
  VisitedSet<Scratch> log_;
  Text text_{};
  std::uint32_t limit_ = 0;      // no path consumes beyond it
  std::uint32_t least_end_ = 0;  // past the last match, if that was empty
  std::size_t depth_ = 0;
  std::uint32_t captures_ = 0;  // words in use
  std::int64_t steps_left_ = 0;
  bool has_saved_ = true;
  MatchError error_ = MatchError::kNone;
};

}  // namespace harrow::regex
