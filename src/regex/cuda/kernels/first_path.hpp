// The step program on a device. At each choice it takes the first option that its guard admits, and
// comes back only to shorten the last greedy run. If that reaches the end, it is the backtracker's
// answer. If it fails there is no match, unless it passed an option that it did not rule out.
#pragma once

#include "regex/cuda/kernels/matches.hpp"
#include "regex/cuda/kernels/tile.hpp"
#include "regex/plan/class_tables.hpp"
#include "regex/plan/flat_steps.hpp"

namespace harrow::regex::cuda {

struct StepProgram {
  const FlatStep* steps;  // absent if the pattern has no step program
  std::uint32_t bytes;
  bool fits_in_shared;
  Classes classes;
  const std::uint32_t* column_of;  // by group; zero for those that are not wanted

  /// A barrier must follow.
  template <class Block>
  HARROW_INLINE const FlatStep* stage(Block& block, std::uint8_t* shared) const {
    return fits_in_shared ? copy_to_shared(block, shared, steps, bytes) : steps;
  }
};

/// One thread scans a row's runs.
struct Alone {
  /// The first position in `[from, limit)` that `stops`, or `limit`.
  template <class Stops>
  HARROW_INLINE std::uint32_t first(std::uint32_t from, std::uint32_t limit, Stops stops) const {
    HARROW_KEEP_LOOP
    while (from < limit && !stops(from)) ++from;
    return from;
  }
};

/// A warp's threads follow the same path, and scan its runs together.
template <class Block>
struct Together {
  static constexpr std::uint32_t kBytesPerLane = 8;

  Block& block;

  template <class Stops>
  HARROW_INLINE std::uint32_t first(std::uint32_t from, std::uint32_t limit, Stops stops) const {
    for (; from < limit; from += kWarp * kBytesPerLane) {
      const std::uint32_t begin = std::min(from + block.thread() % kWarp * kBytesPerLane, limit);
      const std::uint32_t end = std::min(begin + kBytesPerLane, limit);
      const std::uint32_t stop = Alone().first(begin, end, stops);
      if (const std::uint32_t lanes = block.ballot(stop < end); lanes != 0) {
        return block.shuffle(stop, lowest_bit(lanes));
      }
    }
    return limit;
  }
};

template <class Team>
class FirstPath {
 public:
  static constexpr std::uint32_t kFailed = UINT32_MAX;
  static constexpr std::uint32_t kMostRetries = 4;

  /// The path consumes nothing beyond `limit`.
  HARROW_INLINE FirstPath(const StepProgram& program, const FlatStep* steps, Team team,
                          const TiledText& text, std::uint32_t limit)
      : program_(program), steps_(steps), team_(team), text_(text), limit_(limit) {}

  /// Whether a failure leaves it open that there is a match.
  HARROW_INLINE bool is_in_doubt() const { return is_in_doubt_; }

  /// The first position at which a match may start, or `kFailed`.
  HARROW_INLINE std::uint32_t likely_start() {
    const Guard& guard = steps_[0].guard;
    const std::uint32_t start =
        team_.first(0, limit_ + 1, [&](std::uint32_t at) { return admits_boundary(guard, at); });
    is_in_doubt_ = start <= limit_;
    return is_in_doubt_ ? start : kFailed;
  }

  /// Returns where the path from `at` ends, or `kFailed`. Writes its groups to a slot.
  HARROW_INLINE std::uint32_t follow(std::uint32_t at, const Matches& matches, std::uint32_t slot) {
    using Op = FlatStep::Op;
    for (std::uint32_t column = 1; column < matches.columns; ++column) {
      matches.span(column, slot) = Span{kUnset, kUnset};
    }
    // The last run that could end elsewhere, for as long as no other choice has come after it.
    std::uint32_t open_run = 0;
    Span left{};
    for (std::uint32_t next = 1, retries = 0;;) {
      const bool is_retry = at == kFailed;
      if (is_retry && (open_run == 0 || ++retries > kMostRetries)) return kFailed;
      if (is_retry) {
        next = open_run;
        open_run = 0;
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
          is_in_doubt_ = true;
          at = give_back(step, run);
          if (at == kFailed) break;
          open_run = step.may_retry && at > run.start ? next - 1 : 0;
          left = {run.start, at - 1};
          break;
        }
        case Op::kUpToFirst:
          at = up_to_first(step, at);
          if (at != kFailed) open_run = 0;
          break;
        case Op::kAssert:
          at = program_.classes.holds_at(step.assertion, text_, at) ? at : kFailed;
          break;
        case Op::kPeek:
          at = program_.classes.sees(step.index, step.look, text_, at) ? at : kFailed;
          break;
        case Op::kLook: next = sees_all(step, at) ? step.target : next + step.min; break;
        case Op::kFail: return kFailed;
        case Op::kSave: save(step.index, at, matches, slot); break;
        case Op::kChoose:
          open_run = 0;
          if (admits(step.guard, at)) {
            is_in_doubt_ = is_in_doubt_ || admits(step.later_arms, at);
            break;
          }
          [[fallthrough]];
        case Op::kJump: next = step.target;
      }
    }
  }

 private:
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

  HARROW_INLINE bool admits(const Guard& guard, std::uint32_t at) const {
    if (at == text_.size) return guard.at_end;
    std::uint64_t mask = guard.prefix_mask;
    if (mask == 0) return guard.bytes.has(text_[at]);
    HARROW_KEEP_LOOP
    for (std::uint64_t prefix = guard.prefix; mask != 0; mask >>= 8, prefix >>= 8, ++at) {
      if (at == text_.size || text_[at] != (prefix & 0xFF)) return false;
    }
    return true;
  }
  HARROW_INLINE bool admits_boundary(const Guard& guard, std::uint32_t at) const {
    return admits(guard, at) && is_boundary(text_, at);
  }

  /// Bytes stand for characters up to the first that is not ASCII, and beyond where all such are
  /// members and their number does not matter.
  HARROW_INLINE std::uint32_t longest(const FlatStep& step, std::uint32_t at) const {
    const std::uint64_t low = step.members.ascii[0];
    const std::uint64_t high = step.members.ascii[1];
    const std::uint32_t most = step.max;
    const bool skips_others = step.members.non_ascii && step.min <= 1 && most == kUnbounded;
    const auto stops = [&](std::uint32_t i) {
      const std::uint32_t byte = text_[i];
      return byte >= 0x80 ? !skips_others : ((byte < 64 ? low : high) >> (byte % 64) & 1) == 0;
    };
    std::uint32_t taken = 0;
    while (true) {
      const std::uint32_t stop = team_.first(at, at + std::min(most - taken, limit_ - at), stops);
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
    const std::uint32_t length = run.end - run.start;
    const std::uint32_t given = team_.first(0, length + 1, [&](std::uint32_t count) {
      return admits_boundary(step.guard, run.end - count);
    });
    return given <= length ? run.end - given : kFailed;
  }

  HARROW_INLINE std::uint32_t up_to_first(const FlatStep& step, std::uint32_t at) {
    is_in_doubt_ = true;
    const auto stops = [&](std::uint32_t i) {
      const std::uint8_t byte = text_[i];
      return byte >= 0x80 || !step.members.has(byte) || step.guard.bytes.has(byte);
    };
    for (std::uint32_t taken = 0;; ++taken) {
      const std::uint32_t stop =
          team_.first(at, at + std::min(step.max - taken, limit_ - at), stops);
      taken += stop - at;
      if (admits(step.guard, stop)) return stop;
      if (stop == limit_ || taken == step.max) return kFailed;
      const Character next = character_at(text_, stop);
      if (!program_.classes.contains(step.index, next.point)) return kFailed;
      at = stop + next.length;
    }
  }

  const StepProgram& program_;
  const FlatStep* steps_;
  Team team_;
  TiledText text_;
  std::uint32_t limit_;
  bool is_in_doubt_ = false;
};

}  // namespace harrow::regex::cuda
