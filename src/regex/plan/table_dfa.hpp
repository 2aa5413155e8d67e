#pragma once

#include <cstdint>
#include <vector>

#include "regex/plan/feasible.hpp"
#include "regex/plan/nfa.hpp"

namespace harrow::regex {

class Plan;

/// A DFA with every state built beforehand, as a device needs it.
struct TableDfa {
  /// The next state's number, with flags about the step to it.
  using Entry = std::uint16_t;
  static constexpr Entry kState = 0x0FFF;
  /// A match ended for good before the symbol, and the state is that of the next search after it.
  /// This saves reading the symbol again. It comes without any other flag.
  static constexpr Entry kRestarted = 0x1000;
  static constexpr Entry kDead =
      0x2000;  // no further match can follow; it leads to state 0 for good
  static constexpr Entry kMatched = 0x4000;  // a match ended before the symbol
  static constexpr Entry kEmpty = 0x8000;    // and it was empty

  /// The entries begin with the symbol of each ASCII character, a byte each. Next come the start
  /// states: for each symbol behind, one that allows an empty match and one that does not. Then
  /// each state has a row, with an entry for each symbol.
  static constexpr std::uint32_t kFirstStart = 64;

  std::vector<Entry> entries;
  std::uint32_t symbols = 0;

  std::uint32_t bytes() const { return entries.size() * sizeof(Entry); }
};

Feasible<TableDfa> build_table_dfa(const Plan& plan, Direction direction);

}  // namespace harrow::regex
