#pragma once

#include <limits>
#include <optional>
#include <string_view>
#include <vector>

#include "regex/meta/matcher_list.hpp"
#include "regex/meta/row_tally.hpp"
#include "regex/ops/operation.hpp"

namespace harrow::regex {

inline constexpr double kAnyShare = std::numeric_limits<double>::max();

struct Pick {
  MatcherId matcher;
  std::string_view reason;
  /// While the rows that it defers cost more than this share of the batch, it is not worth running.
  double most_deferred = kAnyShare;
  StepBudget budget = StepBudget::kUsual;
  /// For the backtracker, before the counters.
  bool is_trial = false;
};

struct Verdict {
  bool use;
  std::string_view reason;
  double most_deferred = kAnyShare;
};

/// For the preferred matcher and those before it.
constexpr Verdict forced_verdict(bool is_preferred) {
  return {is_preferred, is_preferred ? "preferred" : "another is preferred"};
}

/// What the dispatcher decided for one operation.
struct Choice {
  Device device;
  const Plan* plan;
  Query query;
  /// Each takes the rows that those before it leave. The last is the backtracker.
  std::vector<Pick> picks;
  std::vector<Pick> passed_over;
  /// Whether the first pick was asked for, and so stays even where it does badly.
  bool is_forced = false;
  /// If set, it gets the rows of this call.
  RowTally* tally = nullptr;

  const Plan& plan_of(const Pick& pick) const {
    return pick.budget == StepBudget::kUsual ? *plan : plan->written_out();
  }
  void count_rows(MatcherId matcher, std::uint64_t rows) const {
    RowTally::of_process().add(matcher, rows);
    if (tally != nullptr) tally->add(matcher, rows);
  }
  void add(MatcherId matcher, const Verdict& verdict) {
    (verdict.use ? picks : passed_over).push_back({matcher, verdict.reason, verdict.most_deferred});
  }
};

/// `device` is not `kAuto`.
Choice choose(const Program& program, Anchoring anchoring, const Query& query, Device device,
              std::optional<MatcherId> preferred);
Choice choose(const Plan& plan, const Query& query, Device device,
              std::optional<MatcherId> preferred);

/// Whether to prefer the counters where the backtracker cannot be tried first.
bool counters_beat_backtracker(const Plan& plan);

/// For a member of a set that is searched with no other matcher's help.
bool member_uses_counters(const Plan& plan);
CounterMachine member_machine(const Plan& plan, auto&& place) {
  return member_uses_counters(plan) ? plan.counter_machine(place)
                                    : CounterMachine{.backtracker = plan.machine(place)};
}

/// Whether the bit streams would have been faster on `bytes` than decoding so many of them.
bool streams_beat_decoding(const Choice& choice, std::size_t characters, std::size_t bytes);

}  // namespace harrow::regex
