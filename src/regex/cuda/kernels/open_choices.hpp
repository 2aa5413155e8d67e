#pragma once

#include "regex/cuda/kernels/block.hpp"
#include "regex/engines/steps/flat_steps.hpp"
#include "regex/matches/span.hpp"

namespace harrow::regex::cuda {

/// A stack that forgets its oldest entry. Registers cannot be indexed, so its entries move.
class OpenChoices {
 public:
  struct Choice {
    std::uint32_t step;  // never zero
    std::uint32_t opened;
    Span left;  // the positions that are still to be tried
  };

  HARROW_INLINE bool is_empty() const { return entries_[0].steps == 0; }
  HARROW_INLINE bool is_full() const { return entries_[kDepth - 1].steps != 0; }

  HARROW_INLINE void push(Choice choice) {
    HARROW_UNROLL
    for (std::uint32_t i = kDepth - 1; i > 0; --i) entries_[i] = entries_[i - 1];
    entries_[0] = {choice.step * kSteps + choice.opened, choice.left};
  }
  HARROW_INLINE Choice pop() {
    const Entry top = entries_[0];
    HARROW_UNROLL
    for (std::uint32_t i = 1; i < kDepth; ++i) entries_[i - 1] = entries_[i];
    entries_[kDepth - 1].steps = 0;
    return {top.steps / kSteps, top.steps % kSteps, top.left};
  }
  HARROW_INLINE void clear() {
    HARROW_UNROLL
    for (Entry& entry : entries_) entry.steps = 0;
  }

 private:
  static constexpr std::uint32_t kDepth = 4;
  static constexpr std::uint32_t kSteps = FlatStep::kMostRetried;

  struct Entry {
    std::uint32_t steps;
    Span left;
  };

  Entry entries_[kDepth] = {};
};

}  // namespace harrow::regex::cuda
