// The rest of `Backtracker`: lookaround, atomic groups and backreferences.
#pragma once

#include "regex/engines/backtrack/backtracker.hpp"

namespace harrow::regex {

template <class Text, class Scratch>
HARROW_HOST_DEVICE auto Backtracker<Text, Scratch>::call(Address address, std::uint32_t at)
    -> Place {
  const Subroutine& subroutine = machine_.subroutines[machine_.instructions[address].index];
  push(Frame::kCall | address, at);
  for (std::uint32_t i = 0; i < subroutine.steps_back; ++i, --steps_left_) {
    if (at == 0) return {kFailed, 0};
    at -= character_before(text_, at).length;
  }
  return {error_ == MatchError::kNone ? subroutine.start : kFailed, at};
}

/// The frames above it are dropped on return, so looking for it costs no more than making them did.
template <class Text, class Scratch>
HARROW_HOST_DEVICE std::size_t Backtracker<Text, Scratch>::running_call() const {
  std::size_t call = depth_ - 1;
  while ((scratch_.frame(call).target & Frame::kKind) != Frame::kCall) --call;
  return call;
}

/// Walks the trail from the subroutine's end to its start. An outcome is the end itself or, if the
/// subroutine has groups, the place of a record: the end, then each slot that is set after this
/// join. Leaves in the spare slots what each changed slot was at the call, plus two.
template <class Text, class Scratch>
HARROW_HOST_DEVICE void Backtracker<Text, Scratch>::note_successes(const Subroutine& subroutine,
                                                                   std::size_t call,
                                                                   std::uint32_t end) {
  const std::uint32_t spare = machine_.slot_count;
  const std::uint32_t end_slot = subroutine.first_slot + subroutine.slot_count;
  for (std::uint32_t i = subroutine.first_slot; i < end_slot; ++i) slot(spare + i) = 0;
  std::uint32_t outcome = end;
  bool needs_record = subroutine.slot_count > 0;
  for (std::size_t depth = depth_ - 1; depth > call; --depth) {
    const Frame frame = scratch_.frame(depth);
    const std::uint32_t index = frame.target & ~Frame::kKind;
    if ((frame.target & Frame::kKind) == Frame::kRestore) {
      needs_record = needs_record || slot(spare + index) == 0;
      slot(spare + index) = frame.position + 2;
    }
    if ((frame.target & Frame::kKind) != Frame::kTrail) continue;
    if (needs_record) {
      if (!scratch_.reserve(Area::kCaptures, std::size_t{captures_} + 1 + subroutine.slot_count)) {
        give_up(MatchError::kOutOfScratch);
        return;
      }
      outcome = captures_;
      scratch_.word(Area::kCaptures, captures_++) = end;
      for (std::uint32_t i = subroutine.first_slot; i < end_slot; ++i) {
        scratch_.word(Area::kCaptures, captures_++) = slot(spare + i) != 0 ? slot(i) : kUnset;
      }
      needs_record = false;
    }
    const InstructionFacts& facts = machine_.instruction_facts[index];
    log_.mark(frame.position, facts.mark + 1);
    if (facts.outcome != InstructionFacts::kNone)
      log_.outcome(frame.position, facts.outcome) = outcome;
  }
}

template <class Text, class Scratch>
HARROW_HOST_DEVICE auto Backtracker<Text, Scratch>::return_from_routine(std::uint32_t end)
    -> Place {
  if (error_ != MatchError::kNone) return {kFailed, 0};
  const std::size_t call = running_call();
  const Frame frame = scratch_.frame(call);
  const Instruction& instruction = machine_.instructions[frame.target & ~Frame::kKind];
  const Subroutine& subroutine = machine_.subroutines[instruction.index];
  note_successes(subroutine, call, end);
  depth_ = call;
  for (std::uint32_t i = subroutine.first_slot; i < subroutine.first_slot + subroutine.slot_count;
       ++i) {
    const std::uint32_t earlier = slot(machine_.slot_count + i);
    if (earlier != 0) push(Frame::kRestore | i, earlier - 2);
  }
  if (subroutine.look.is_negated || error_ != MatchError::kNone) return {kFailed, 0};
  if (subroutine.is_atomic && end != frame.position) return {instruction.next, end};
  return {instruction.other, frame.position};
}

template <class Text, class Scratch>
HARROW_HOST_DEVICE auto Backtracker<Text, Scratch>::return_as_before(const InstructionFacts& facts,
                                                                     std::uint32_t at) -> Place {
  if (facts.outcome == InstructionFacts::kNone || error_ != MatchError::kNone) {
    return return_from_routine(at);
  }
  const std::uint32_t outcome = log_.outcome(at, facts.outcome);
  const Address call = scratch_.frame(running_call()).target & ~Frame::kKind;
  const Subroutine& subroutine = machine_.subroutines[machine_.instructions[call].index];
  if (subroutine.slot_count == 0) return return_from_routine(outcome);
  for (std::uint32_t i = 0; i < subroutine.slot_count; ++i) {
    const std::uint32_t position = scratch_.word(Area::kCaptures, outcome + 1 + i);
    if (position != kUnset) save(subroutine.first_slot + i, position);
  }
  return return_from_routine(scratch_.word(Area::kCaptures, outcome));
}

template <class Text, class Scratch>
HARROW_HOST_DEVICE char32_t Backtracker<Text, Scratch>::fold(char32_t point,
                                                             Folding folding) const {
  if (folding == Folding::kNone) return point;
  if (point < 0x80 || folding == Folding::kAscii) return point - 'A' < 26 ? point + 32 : point;
  std::uint32_t low = 0;
  for (std::uint32_t high = machine_.case_mapping_count; low < high;) {
    const std::uint32_t middle = (low + high) / 2;
    if (machine_.case_mappings[middle].point < point) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  const bool is_listed =
      low < machine_.case_mapping_count && machine_.case_mappings[low].point == point;
  return is_listed ? machine_.case_mappings[low].mapped : point;
}

template <class Text, class Scratch>
HARROW_HOST_DEVICE auto Backtracker<Text, Scratch>::repeat_group(const Instruction& instruction,
                                                                 std::uint32_t at) -> Place {
  if (!is_set(instruction.index)) return {kFailed, 0};
  const std::uint32_t start = slot(2 * instruction.index);
  const std::uint32_t end = slot(2 * instruction.index + 1);
  const bool goes_back = instruction.look.is_behind;
  // Each invalid byte equals only itself.
  const auto take = [&](std::uint32_t& from) {
    const Character read = goes_back ? character_before(text_, from) : character_at(text_, from);
    const std::uint8_t byte = text_[goes_back ? from - 1 : from];
    from += goes_back ? -read.length : read.length;
    return read.point == kInvalidByte ? kInvalidByte + byte : fold(read.point, instruction.folding);
  };
  for (std::uint32_t from = goes_back ? end : start; from != (goes_back ? start : end);) {
    if (--steps_left_ < 0) return give_up(MatchError::kOutOfSteps);
    if (at == (goes_back ? 0 : limit_) || take(from) != take(at)) return {kFailed, 0};
  }
  return {start == end ? instruction.other : instruction.next, at};
}

}  // namespace harrow::regex
