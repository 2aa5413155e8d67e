// A pattern as structured steps. The step program runs them optimistically on the text, and the
// bit streams run them backwards over whole batches and then forwards without a wrong turn.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/buffer.hpp"
#include "base/expected.hpp"
#include "regex/analysis/byte_set.hpp"
#include "regex/syntax/tree.hpp"

namespace harrow::regex {

/// A quick test that must pass at a position for the rest of the pattern to match from there.
struct FirstSet {
  FirstBytes bytes;
  bool at_end = false;
  std::uint64_t prefix = 0;  // up to eight bytes that must come next
  std::uint64_t prefix_mask = 0;

  /// Whether scans look for the prefix itself, rather than stop at each first byte.
  bool is_long() const { return prefix_mask > 0xFF; }
  FirstBytes stops() const { return is_long() ? FirstBytes{} : bytes; }

  bool admits(const std::uint8_t* text, std::uint32_t at, std::uint32_t end) const {
    if (at == end) return at_end;
    if (prefix_mask == 0) return bytes.has(text[at]);
    return (load_unaligned<std::uint64_t>(text + at) & prefix_mask) == prefix;
  }
};

struct Step;
using Steps = std::vector<Step>;

/// Numbers a place in the steps at which a path is chosen.
using ChoiceId = std::uint32_t;

struct Arm {
  Steps steps;
  CharSet first;  // what they can consume first
  ChoiceId entry = 0;
  FirstSet guard;
  FirstSet later_arms;
  /// Whether the step program goes on to the next arm when this one is sure to fail. In a repeat
  /// that could lose a group's earlier value, or read far again and again.
  bool may_be_undone = false;
  std::vector<std::uint32_t> groups;  // that undoing it must unset
};

struct Step {
  enum class Kind : std::uint8_t {
    kLiteral,
    kRun,
    kAssertion,
    kSave,
    kBranch,
    kLoop,
    kPeek,
    kLookaround,
    kAtomic
  };

  Kind kind{};

  // kLiteral
  std::string bytes;
  std::vector<ClassId> characters;

  // kRun: from `min` to `max` characters of one class
  ClassId set = 0;  // also kPeek
  std::uint32_t min = 0;
  std::uint32_t max = 0;
  Greed greed{};  // also kLoop
  /// Whether only the longest run can lead to the match.
  bool possessive = false;
  ChoiceId exit = 0;
  FirstSet follow;          // also kBranch
  StopBytes ascii_outside;  // the ASCII bytes that are not members
  StopBytes outside_or_non_ascii;
  StopBytes follow_stops;  // bytes that what follows may begin with
  StopBytes outside_or_follow;

  Assertion assertion{};   // kAssertion
  Look look;               // kPeek and kLookaround
  Steps body;              // kLookaround, which has no groups
  std::uint32_t slot = 0;  // kSave: twice the group, plus one for its end

  /// In order of preference. A loop has two: its body, and an empty one to leave by. An
  /// atomic group has one.
  std::vector<Arm> arms;
  std::size_t body_index() const { return greed == Greed::kGreedy ? 0 : 1; }
};

/// Whether one match can start inside another, which decides how all of a row's are found.
enum class Overlap : std::uint8_t {
  kPossible,
  kNever,
  kInFirstRun,  // only inside the class run that begins the pattern, as in `\d+%`
};

struct StepPlan {
  Steps steps;
  std::uint32_t choice_count = 0;
  bool has_loop = false;
  /// Whether all its lookarounds are plain: see `is_plain`.
  bool looks_plainly = true;
  Overlap overlap = Overlap::kPossible;
  ClassId first_run = 0;  // for Overlap::kInFirstRun
  /// Whether the matches are simply the longest runs of that class, as for `\s+` and `\b\w+\b`.
  bool is_one_run = false;
  FirstSet start;
  StopBytes start_stops;
};

/// Whether the steps are only literals and runs of one length, or one branch between such steps.
/// The step program tests those at once, in either direction.
bool is_plain(const Steps& steps);

/// How many steps are worth writing out. Many are slow to plan, and serve only as a late resort.
enum class StepBudget : std::uint8_t { kUsual, kLarge };

/// An empty loop is written as a plain one, so then the steps only tell whether there is a match.
Expected<StepPlan> build_step_plan(const Node& root, const Syntax& syntax, StepBudget budget);

}  // namespace harrow::regex
