#pragma once

#include <deque>
#include <optional>

#include "regex/meta/plan.hpp"
#include "regex/sets/selector.hpp"

namespace harrow::regex {

/// The members of a set that are only words. On the CPU one table finds the matches of them all,
/// and the selector is left with the others.
struct WordRules {
  /// It refuses if they are few, or begin too much alike.
  static Expected<WordRules> of(const std::deque<Program>& members);

  WordTable words;
  SelectorTables others;
};

}  // namespace harrow::regex
