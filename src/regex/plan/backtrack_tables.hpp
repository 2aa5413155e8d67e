#pragma once

#include <cstdint>
#include <vector>

#include "regex/plan/byte_set.hpp"
#include "regex/plan/nfa.hpp"

namespace harrow::regex {

/// What the backtracker knows about an instruction beforehand.
struct Outlook {
  static constexpr std::uint32_t kNotAJoin = UINT32_MAX;

  /// A match can follow only before one of these bytes, or at the row's end if `at_end`.
  FirstBytes bytes;
  bool at_end = false;
  /// Whether a match follows whatever the text is.
  bool is_certain = false;
  /// Paths meet only at joins, so only these need remembering.
  std::uint32_t join = kNotAJoin;
};

struct BacktrackTables {
  std::vector<Outlook> outlooks;  // by address
  std::uint32_t join_count = 0;
};

BacktrackTables build_backtrack_tables(const Nfa& nfa, const ClassTable& classes);

}  // namespace harrow::regex
