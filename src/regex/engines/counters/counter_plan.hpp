// A pattern whose counted repeats are loops with a counter, so that its size leaves out the counts.
#pragma once

#include <cstdint>
#include <vector>

#include "base/expected.hpp"
#include "regex/engines/backtrack/backtrack_tables.hpp"

namespace harrow::regex {

struct CounterState {
  enum class Kind : std::uint8_t {
    kMatch,
    kClass,
    kSplit,
    kAssert,
    kPeek,
    kLook,
    kSave,
    kOpen,     // an atomic group
    kCommit,   // ends it
    kEnter,    // starts a counter
    kIterate,  // begins one of its iterations
    kAgain,    // ends a required iteration that may have matched nothing
    kLeave,
  };

  Kind kind{};
  Assertion assertion{};
  Look look;
  std::uint32_t index = 0;  // the class, the look or the slot
  std::uint32_t depth = 0;  // in atomic groups
  std::uint32_t min = 0;    // of the counter
  std::uint32_t max = 0;
  /// In a counter with both bounds: a bit for each count, among the part's words of bits.
  std::uint32_t first_bit_word = 0;
  std::uint32_t bit_words = 0;
  Address next = 0;
  Address other = 0;  // a split's second choice
};

/// The automaton of the pattern or of a lookaround. At most one counter runs at a time in it: of
/// nested repeats, all but one are written out.
///
/// Each state comes after those that it leads to without consuming. Only `kAgain` comes before its
/// `next`, and what lies between them is its loop's body.
struct CounterPart {
  std::uint32_t first = 0;  // among the states; addresses count from it
  std::uint32_t size = 0;
  Address start = 0;
  std::uint32_t bit_words = 0;
};

inline constexpr Address kNoVerifier = UINT32_MAX;

struct CounterLook {
  Look look;
  /// Whether the backtracker tells where the look holds. A `body` then only rules out positions.
  bool is_searched = true;
  CounterPart body;
  /// Where the backtracker starts, for that or for the groups that the look sets.
  Address entry = 0;
  std::uint32_t first_group = 0;
  std::uint32_t end_group = 0;
};

/// All that a counted search reads of a pattern.
struct CounterMachine {
  /// For the looks and the verifier. If `main` has no states, it has the whole pattern and nothing
  /// is counted.
  Machine backtracker;
  const CounterState* states;
  const CounterLook* looks;
  std::uint32_t look_count;
  CounterPart main;
  std::uint32_t widest_part;
  /// The most that a part's bits take. If it is zero, a row that needs those is out of scratch.
  std::uint32_t bit_words;
  /// If it is set, `main` only rules out starts, and the backtracker tries the others from here.
  Address verifier;
};

struct CounterPlan {
  std::vector<CounterState> states;
  CounterPart main;
  /// Each comes after those that its body has.
  std::vector<CounterLook> looks;
  std::uint32_t widest_part = 0;
  std::uint32_t bit_words = 0;
  /// How many times larger the pattern is with its counts written out.
  std::size_t saving = 0;
  Address verifier = kNoVerifier;
  Nfa backtrack_nfa;
  BacktrackTables backtrack_tables;
};

/// It counts the long repeats or, if there is none, the short ones.
Expected<CounterPlan> build_counter_plan(const Node& root, const Syntax& syntax);

}  // namespace harrow::regex
