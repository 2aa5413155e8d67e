#pragma once

#include <functional>

#include "regex/analysis/cuts.hpp"
#include "regex/engines/bitstreams/stream_plan.hpp"
#include "regex/matches/matcher.hpp"

namespace harrow::regex {

struct StreamTables {
  const StreamPlan& streams;
  bool is_nullable;
  /// Whether a longer match may have to follow an empty one at the same place. It defers such rows.
  bool may_hide_longer;
  /// Whether it must find where characters begin.
  bool needs_characters;
  /// Null if the pattern allows none.
  std::function<const CutPlan*()> cuts;
  /// An empty row has no bit, so another engine answers for it.
  std::function<std::unique_ptr<Matcher>()> make_fallback;
};

/// The streams' plan and the query must outlive it.
std::unique_ptr<Matcher> make_bit_streams(const StreamTables& tables, const Query& query);

}  // namespace harrow::regex
