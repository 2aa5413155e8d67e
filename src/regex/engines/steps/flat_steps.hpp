// The step program as a flat list with jumps, for a thread that has no stack to recurse on.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "regex/engines/steps/steps.hpp"

namespace harrow::regex {

/// By byte: why a scan may have to stop there.
struct alignas(16) StopTable {
  static constexpr std::uint8_t kOutside = 1;  // it may not be one more member of the run
  static constexpr std::uint8_t kFirst = 2;    // what follows may begin with it
  static constexpr std::uint8_t kSecond = 4;   // and have it as its second byte

  std::array<std::uint8_t, 256> flags;

  bool operator==(const StopTable&) const = default;
};

struct alignas(16) FlatStep {
  enum class Op : std::uint8_t {
    kMatch,
    kLiteral,    // the guard's prefix
    kLongest,    // from `min` to `max` characters of the class
    kUpToLast,   // at most `max` of them, as many as leave a position that the guard admits
    kUpToFirst,  // likewise, as few
    kAssert,
    kPeek,
    kLook,  // at the `min` classes in the steps that follow; if they are there, it goes to `target`
    kFail,
    kSave,
    kChoose,  // goes on if the guard admits the position, and else to `target`
    kJump,
  };

  /// A longer program retries nothing, so that two steps' numbers fit in a word.
  static constexpr std::uint32_t kMostRetried = 1U << 16;

  Op op{};
  Assertion assertion{};
  Look look;
  bool may_retry = false;   // for a greedy run or a choice that is not in an atomic group
  std::uint32_t index = 0;  // the class or the slot
  std::uint32_t min = 0;
  std::uint32_t max = 0;
  std::uint32_t target = 0;
  std::uint32_t stop_table = 0;  // for a run, and for the first step
  FirstSet guard;
  FirstSet later_arms;
};

struct FlatProgram {
  /// The first step is not run: its guard is that of a match's start.
  std::vector<FlatStep> steps;
  std::vector<StopTable> stop_tables;

  std::uint32_t bytes() const {
    return steps.size() * sizeof(FlatStep) + stop_tables.size() * sizeof(StopTable);
  }
};

FlatProgram flatten_steps(const StepPlan& plan, const ClassTable& classes);

}  // namespace harrow::regex
