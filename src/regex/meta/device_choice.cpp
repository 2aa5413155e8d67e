#include "regex/meta/device_choice.hpp"

#include <algorithm>

namespace harrow::regex {
namespace {

/// Each needle costs the scan about as much as a quarter of what the DFA does for a byte.
constexpr std::size_t kMostNeedlesBeforeDfa = 4;
constexpr double kMostDeviceLiteralHits = 1.0 / 100;

std::optional<Refusal> refusal_of(MatcherId matcher, const Plan& plan, const Query& query) {
  switch (matcher) {
    case MatcherId::kLiteralScan: return refuse_literal_scan(plan, query);
    case MatcherId::kStepProgram: return refuse_step_program(plan, query);
    case MatcherId::kWords:
    case MatcherId::kBitStreams: return Refusal{"it runs on the CPU only"};
    case MatcherId::kCounters: return refuse_counters(plan, query);
    case MatcherId::kDfa:
      if (const auto& table = plan.dense_dfa(table_for(plan, query)); !table)
        return table.refusal();
      break;
    case MatcherId::kBacktracker: break;
  }
  return std::nullopt;
}

bool dfa_answers(const Plan& plan, const Query& query) {
  return query.asks_only_presence() ? !refusal_of(MatcherId::kDfa, plan, query)
                                    : table_for(plan, query) == DenseKind::kEnds;
}

Verdict weigh_device_literal_scan(const Plan& plan, const Query& query) {
  const LiteralPlan& literals = *plan.literals();
  if (literals.hit_rate > kMostDeviceLiteralHits) return {false, "its literals are too common"};
  if (literals.exact && query.asks_only_presence() &&
      literals.needle_count <= kMostNeedlesBeforeDfa) {
    return {true, "the pattern is only literals"};
  }
  if (!refusal_of(MatcherId::kDfa, plan, query))
    return {false, "the DFA reads whole tiles faster than the rows that a scan leaves"};
  return {true, "every match contains a literal, so only rows with one go on"};
}

Verdict weigh_on_device(MatcherId matcher, const Plan& plan, const Query& query) {
  if (matcher == MatcherId::kLiteralScan) return weigh_device_literal_scan(plan, query);
  if (matcher == MatcherId::kStepProgram) {
    if (!plan.facts().anchored && dfa_answers(plan, query))
      return {false, "the first start would often be the wrong one"};
    if (query.groups.empty() && dfa_answers(plan, query))
      return {false, "no group is wanted, so the DFA answers alone"};
    return {true, "tries each row's first path"};
  }
  if (matcher == MatcherId::kCounters) {
    if (!counters_beat_backtracker(plan))
      return {false, "the counts are a small part of the pattern"};
    return {true, "takes the rows that are left, at a cost that the counts do not change"};
  }
  if (matcher == MatcherId::kBacktracker)
    return {true, "takes any row that is still left, in linear time"};
  if (!dfa_answers(plan, query)) return {true, "drops the rows that are left and do not match"};
  return {true, query.wants_spans() ? "finds each match's end, from which a thread completes it"
                                    : "takes the rows that are left"};
}

}  // namespace

bool knows_starts(const Plan& plan) { return plan.facts().anchored || plan.match_bytes() > 0; }

DenseKind table_for(const Plan& plan, const Query& query) {
  // The table looks for a longer match after an empty one. Mostly there can be none.
  const bool finds_too_many = query.wants_all() && !plan.facts().prefers_non_empty &&
                              plan.syntax().semantics.after_empty != AfterEmpty::kLongerMatch;
  const bool finds_ends =
      !query.asks_only_presence() && !finds_too_many &&
      (query.groups.empty() || plan.facts().anchored || plan.has_only_short_looks()) &&
      (!query.wants_spans() || knows_starts(plan) || plan.dense_dfa(DenseKind::kStarts)) &&
      plan.dense_dfa(DenseKind::kEnds);
  return finds_ends ? DenseKind::kEnds : DenseKind::kPresence;
}

bool steps_find_groups(const Plan& plan) { return !refuse_step_program(plan, {}); }

void choose_kernels(Choice& choice, std::optional<MatcherId> preferred) {
  const Plan& plan = *choice.plan;
  choice.is_forced = preferred && !refusal_of(*preferred, plan, choice.query);
  for (std::size_t i = 0; i < kMatchers.size(); ++i) {
    const auto matcher = static_cast<MatcherId>(i);
    if (choice.is_forced && matcher <= preferred) {
      choice.add(matcher, forced_verdict(matcher == preferred));
    } else if (matcher == MatcherId::kCounters && !plan.facts().has_count_without_jumps) {
      choice.add(matcher, {false, "the pattern has no count that the backtracker cannot jump"});
    } else if (const auto refusal = refusal_of(matcher, plan, choice.query)) {
      choice.add(matcher, {false, refusal->reason});
    } else {
      choice.add(matcher, weigh_on_device(matcher, plan, choice.query));
    }
  }
}

}  // namespace harrow::regex
