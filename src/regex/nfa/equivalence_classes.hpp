#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/expected.hpp"
#include "regex/nfa/nfa.hpp"

namespace harrow::regex {

using Symbol = std::uint16_t;

/// What the pattern can tell about the character on one side of a position: a `Neighbour`, and
/// above that a bit for each class that it peeks at.
using Context = std::uint16_t;
inline constexpr unsigned kFirstPeekBit = 7;

/// The DFA's input: characters that no class or assertion of the pattern tells apart share a
/// symbol. The row's edge has one too, and so has each line break where it closes the row.
struct EquivalenceClasses {
  struct Meaning {
    char32_t example;
    Context context;
  };

  std::vector<Meaning> meanings;  // by symbol
  std::vector<ClassId> peeked;
  Symbol edge = 0;
  /// Whether the pattern has a `$` that looks for a closing line break.
  bool sees_closing_break = false;
  std::vector<Symbol> direct;  // the first code points, ASCII at least
  std::vector<char32_t> interval_starts;
  std::vector<Symbol> interval_symbols;

  Symbol symbol_of(char32_t point) const {
    if (point < direct.size()) return direct[point];
    const auto after = std::ranges::upper_bound(interval_starts, point);
    return interval_symbols[after - interval_starts.begin() - 1];
  }
  bool is_in(Context context, ClassId set) const {
    return (context >> (kFirstPeekBit + (std::ranges::find(peeked, set) - peeked.begin())) & 1) !=
           0;
  }
  /// Whether a path goes on to the instruction's `next` between two characters, consuming neither.
  bool passes(const Instruction& instruction, Context left, Context right) const {
    using enum Instruction::Op;
    if (instruction.op == kAssert) return holds(instruction.assertion, left, right);
    if (instruction.op != kPeek) return instruction.op == kSplit || instruction.op == kSave;
    return is_in(instruction.look.is_behind ? left : right, instruction.index) !=
           instruction.look.is_negated;
  }
  Symbol closing_symbol_of(char32_t line_break) const {
    return edge + 1 + extended_break_index(line_break);
  }
};

Expected<EquivalenceClasses> build_equivalence_classes(const Nfa& nfa, const Syntax& syntax);

}  // namespace harrow::regex
