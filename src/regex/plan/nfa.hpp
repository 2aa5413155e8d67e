#pragma once

#include <cstdint>
#include <vector>

#include "regex/syntax/tree.hpp"

namespace harrow::regex {

using Address = std::uint32_t;

struct Instruction {
  enum class Op : std::uint8_t { kMatch, kClass, kAnyCharacter, kSplit, kAssert, kSave };

  Op op{};
  Assertion assertion{};
  std::uint32_t index = 0;  // the class; or twice the group, plus one for its end
  Address next = 0;
  Address other = 0;  // a split's second choice
};

/// An automaton whose paths come in `re`'s order, and in which no cycle consumes nothing.
struct Nfa {
  std::vector<Instruction> instructions;
  Address start = 0;
  Address search_start = 0;  // tries `start` at each position in turn
};

enum class Direction : std::uint8_t { kForward, kBackward };

/// Throws `LimitError` if it does not fit in `compiled_bytes`.
Nfa build_nfa(const Node& root, Direction direction, const ClassTable& classes,
              std::size_t compiled_bytes);

}  // namespace harrow::regex
