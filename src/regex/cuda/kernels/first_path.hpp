// The step program on a device. At each choice it takes the first option that its guard admits, and
// keeps the last few choices in registers. So it can come back to them a few times, which settles
// most alternatives. If it reaches the end, that is the backtracker's answer. If it fails there is
// no match, unless it passed an option that it did not come back to.
#pragma once

#include "regex/cuda/kernels/matches.hpp"
#include "regex/cuda/kernels/open_choices.hpp"
#include "regex/cuda/kernels/run_scan.hpp"
#include "regex/engines/steps/flat_steps.hpp"
#include "regex/nfa/class_tables.hpp"

namespace harrow::regex::cuda {

struct StepTables {
  const FlatStep* steps;
  const StopTable* stops;
};

struct StepProgram {
  const FlatStep* steps;  // absent if the pattern has no step program
  const StopTable* stops;
  std::uint32_t step_count;
  std::uint32_t bytes;
  bool fits_in_shared;
  Classes classes;
  const std::uint32_t* column_of;  // by group; zero for those that are not wanted

  HARROW_INLINE StepTables in_global_memory() const { return {steps, stops}; }
  /// A barrier must follow.
  template <class Block>
  HARROW_INLINE StepTables copy_to(Block& block, std::uint8_t* shared) const {
    const std::uint32_t step_bytes = step_count * sizeof(FlatStep);
    return {copy_to_shared(block, shared, steps, step_bytes),
            copy_to_shared(block, shared + step_bytes, stops, bytes - step_bytes)};
  }
  /// As `Dfa::with_entries`.
  template <class Block, class Use>
  HARROW_INLINE void with_tables(Block& block, std::uint8_t* shared, Use&& use) const {
    if (!fits_in_shared) return use(in_global_memory());
    const StepTables copy = copy_to(block, shared);
    block.barrier();
    use(copy);
  }
};

template <class Team>
class FirstPath {
 public:
  static constexpr std::uint32_t kFailed = UINT32_MAX;
  static constexpr std::uint32_t kMostRetries = 48;

  /// The path consumes nothing beyond `limit`.
  HARROW_INLINE FirstPath(const StepProgram& program, StepTables tables, Team team,
                          const TiledText& text, std::uint32_t limit)
      : program_(program),
        steps_(tables.steps),
        stops_(tables.stops),
        team_(team),
        text_(text),
        limit_(limit) {}

  /// Whether a failure leaves it open that there is a match.
  HARROW_INLINE bool is_in_doubt() const { return is_in_doubt_; }

  /// The first position at which a match may start, or `kFailed`.
  HARROW_INLINE std::uint32_t likely_start() {
    const FlatStep& opening = steps_[0];
    for (std::uint32_t at = 0; at <= limit_; ++at) {
      at = first_stop<Stop::kFollow>(opening, at, limit_);
      is_in_doubt_ = admits_boundary(opening.guard, at);
      if (is_in_doubt_) return at;
    }
    return kFailed;
  }

  /// Returns where the path from `at` ends, or `kFailed`. Writes its groups to a slot.
  HARROW_INLINE std::uint32_t follow(std::uint32_t at, const Matches& matches, std::uint32_t slot) {
    using Op = FlatStep::Op;
    for (std::uint32_t column = 1; column < matches.columns; ++column) {
      matches.span(column, slot) = Span{kUnset, kUnset};
    }
    OpenChoices open;
    std::uint32_t opened = 0;  // the step that opened the latest group
    const auto pass_option = [&](const FlatStep& step, std::uint32_t number, Span left) {
      is_in_doubt_ |= !step.may_retry || open.is_full();
      if (step.may_retry) {
        open.push({number, opened, left});
      } else {
        open.clear();
      }
    };
    for (std::uint32_t next = 1, retries = 0;;) {
      const bool is_retry = at == kFailed;
      Span left{};
      if (is_retry) {
        if (open.is_empty()) return kFailed;
        if (++retries > kMostRetries) break;
        const OpenChoices::Choice choice = open.pop();
        unset_groups(choice.opened, opened, matches, slot);
        next = choice.step;
        opened = choice.opened;
        left = choice.left;
      }
      const FlatStep& step = steps_[next++];
      switch (step.op) {
        case Op::kMatch: return at;
        case Op::kLiteral:
          at = at + step.min <= limit_ && admits(step.guard, at) ? at + step.min : kFailed;
          break;
        case Op::kLongest:
        case Op::kUpToLast: {
          const Span run = is_retry ? left : Span{at, longest(step, at)};
          at = run.end;
          if (step.op == Op::kLongest) break;
          at = give_back(step, run);
          if (at != kFailed && at > run.start) pass_option(step, next - 1, {run.start, at - 1});
          break;
        }
        case Op::kUpToFirst:
          at = up_to_first(step, at);
          if (at != kFailed) pass_option(step, next - 1, {});
          break;
        case Op::kAssert:
          at = program_.classes.holds_at(step.assertion, text_, at) ? at : kFailed;
          break;
        case Op::kPeek:
          at = program_.classes.sees(step.index, step.look, text_, at) ? at : kFailed;
          break;
        case Op::kLook: next = sees_all(step, at) ? step.target : next + step.min; break;
        case Op::kFail: at = kFailed; break;
        case Op::kSave:
          save(step.index, at, matches, slot);
          if (step.index % 2 == 1) break;
          if (step.index > steps_[opened].index) {
            opened = next - 1;
          } else if (!open.is_empty()) {
            // In a repeat, the group's earlier value could not be restored.
            is_in_doubt_ = true;
            open.clear();
          }
          break;
        case Op::kChoose:
          if (is_retry) {
            at = left.start;
          } else if (admits(step.guard, at)) {
            if (admits(step.later_arms, at)) pass_option(step, next - 1, {at, at});
            break;
          }
          [[fallthrough]];
        case Op::kJump: next = step.target;
      }
    }
    is_in_doubt_ = true;
    return kFailed;
  }

 private:
  /// Those after the one that the step `kept` opened, up to the one that `last` did. The earlier
  /// ones that are still open will be closed again.
  HARROW_INLINE void unset_groups(std::uint32_t kept, std::uint32_t last, const Matches& matches,
                                  std::uint32_t slot) const {
    HARROW_KEEP_LOOP
    for (std::uint32_t group = steps_[last].index / 2; group > steps_[kept].index / 2; --group) {
      if (const std::uint32_t column = program_.column_of[group]; column != 0)
        matches.span(column, slot) = Span{kUnset, kUnset};
    }
  }

  HARROW_INLINE void save(std::uint32_t index, std::uint32_t at, const Matches& matches,
                          std::uint32_t slot) const {
    const std::uint32_t column = program_.column_of[index / 2];
    if (column == 0) return;
    auto span = matches.span(column, slot);
    (index % 2 == 0 ? span.start : span.end) = at;
  }

  HARROW_INLINE bool sees_all(const FlatStep& look, std::uint32_t at) const {
    const bool goes_back = look.look.is_behind;
    for (const FlatStep* run = &look + 1; run <= &look + look.min; ++run) {
      for (std::uint32_t i = 0; i < run->min; ++i) {
        if (at == (goes_back ? 0 : text_.size)) return false;
        const Character seen = goes_back ? character_before(text_, at) : character_at(text_, at);
        if (!program_.classes.contains(run->index, seen.point)) return false;
        at += goes_back ? -seen.length : seen.length;
      }
    }
    return true;
  }

  HARROW_INLINE bool admits(const FirstSet& guard, std::uint32_t at) const {
    if (at == text_.size) return guard.at_end;
    const std::uint64_t window = text_.window(at);
    if (guard.prefix_mask == 0) return guard.bytes.has(window & 0xFF);
    const std::uint32_t left = text_.size - at;
    return (window & guard.prefix_mask) == guard.prefix &&
           (left >= 8 || guard.prefix_mask >> 8 * left == 0);
  }
  HARROW_INLINE bool admits_boundary(const FirstSet& guard, std::uint32_t at) const {
    return admits(guard, at) && is_boundary(text_, at);
  }

  template <Stop kStop>
  HARROW_INLINE std::uint32_t first_stop(const FlatStep& step, std::uint32_t from,
                                         std::uint32_t limit) const {
    return team_.first(from, limit, StopFinder<kStop>{stops_[step.stop_table], text_});
  }

  /// Bytes stand for characters up to the first that the step's table stops at.
  HARROW_INLINE std::uint32_t longest(const FlatStep& step, std::uint32_t at) const {
    const std::uint32_t most = step.max;
    std::uint32_t taken = 0;
    while (true) {
      const std::uint32_t stop =
          first_stop<Stop::kOutside>(step, at, at + std::min(most - taken, limit_ - at));
      taken += stop - at;
      at = stop;
      for (; at < limit_ && taken < most && text_[at] >= 0x80; ++taken) {
        const Character next = character_at(text_, at);
        if (!program_.classes.contains(step.index, next.point))
          return taken >= step.min ? at : kFailed;
        at += next.length;
      }
      if (at == stop) return taken >= step.min ? at : kFailed;
    }
  }

  /// The last position from the run's start to its end that the guard admits.
  HARROW_INLINE std::uint32_t give_back(const FlatStep& step, Span run) const {
    const StopFinder<Stop::kFollow> finder{stops_[step.stop_table], text_};
    std::uint32_t at = run.end;
    while (at != kNoStop && !admits_boundary(step.guard, at))
      at = team_.last(run.start, at, finder);
    return at == kNoStop ? kFailed : at;
  }

  HARROW_INLINE std::uint32_t up_to_first(const FlatStep& step, std::uint32_t at) const {
    for (std::uint32_t taken = 0;; ++taken) {
      const std::uint32_t stop =
          first_stop<Stop::kEither>(step, at, at + std::min(step.max - taken, limit_ - at));
      taken += stop - at;
      if (admits_boundary(step.guard, stop)) return stop;
      if (stop == limit_ || taken == step.max) return kFailed;
      const Character next = character_at(text_, stop);
      if (!program_.classes.contains(step.index, next.point)) return kFailed;
      at = stop + next.length;
    }
  }

  const StepProgram& program_;
  const FlatStep* steps_;
  const StopTable* stops_;
  Team team_;
  TiledText text_;
  std::uint32_t limit_;
  bool is_in_doubt_ = false;
};

}  // namespace harrow::regex::cuda
