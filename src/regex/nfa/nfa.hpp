#pragma once

#include <cstdint>
#include <vector>

#include "regex/syntax/tree.hpp"

namespace harrow::regex {

using Address = std::uint32_t;

struct Instruction {
  enum class Op : std::uint8_t {
    kMatch,
    kClass,
    kAnyCharacter,
    kSplit,
    kAssert,
    kSave,
    kPeek,
    // Only the backtracker runs these.
    kClassBefore,
    kCall,           // goes on at `next` if it consumed something, else at `other`
    kBackreference,  // likewise
    kReturn,
    kIfSet,
  };

  Op op{};
  Assertion assertion{};
  Look look;
  Folding folding{};
  bool is_exclusive = false;  // see `build_nfa_for_dense_dfa`
  std::uint32_t index =
      0;  // the class, subroutine or group; for a save, twice the group plus one for its end
  Address next = 0;
  Address other = 0;  // a split's second choice
};

/// The body of a lookaround, of an atomic group or of a jump.
struct Subroutine {
  Address start = 0;
  bool is_atomic = false;
  bool is_jump = false;  // over iterations of a long repeat: atomic, and remembered from its start
  Look look;
  std::uint32_t reach_back = 0;  // the most bytes before a match's start at which it can run
  std::uint32_t steps_back = 0;  // for a lookbehind of one width, which runs forwards as in `re`
  std::uint32_t first_slot = 0;  // of the groups inside it
  std::uint32_t slot_count = 0;
};

/// An automaton whose paths come in order of preference.
struct Nfa {
  std::vector<Instruction> instructions;
  std::vector<Subroutine> subroutines;
  Address start = 0;
  Address search_start = 0;      // tries `start` at each position in turn
  bool has_empty_cycle = false;  // only for `EmptyIteration::kGoesOn`
};

enum class Direction : std::uint8_t { kForward, kBackward };

/// How long counted repeats are built. Only the backtracker can jump.
enum class Counting : std::uint8_t { kWrittenOut, kInJumps };

/// The parser has bounded its size: `compiled_size` must count what this builds.
Nfa build_nfa(const Node& root, Direction direction, const ClassTable& classes,
              Counting counting = Counting::kWrittenOut);

/// The same, but that the body of every lookaround is read in the automaton's own direction, and an
/// atomic group is built in place. Its splits are exclusive: a path takes `other` only if none
/// leads from `next` to a return. Its returns go on at their `next`.
Nfa build_nfa_for_dense_dfa(const Node& root, Direction direction, const ClassTable& classes);

}  // namespace harrow::regex
