#pragma once

#include <array>
#include <functional>

#include "base/pool.hpp"
#include "regex/analysis/facts.hpp"
#include "regex/matches/matcher.hpp"
#include "regex/nfa/equivalence_classes.hpp"

namespace harrow::regex {

class LazyDfa;

/// By direction: the states that earlier calls built.
using DfaCache = std::array<Pool<LazyDfa>, 2>;

struct LazyDfaTables {
  const Syntax& syntax;
  const Facts& facts;
  const EquivalenceClasses& alphabet;
  /// The backward one is built only if a match's start is wanted.
  std::function<const Nfa&(Direction)> nfa;
  DfaCache& cache;
};

/// What the tables refer to, and the query, must outlive it.
std::unique_ptr<Matcher> make_lazy_dfa(const LazyDfaTables& tables, const Query& query);
/// This one defers a row once it has read a small part of it. The query wants spans.
std::unique_ptr<Matcher> make_lazy_dfa_trial(const LazyDfaTables& tables, const Query& query);

}  // namespace harrow::regex
