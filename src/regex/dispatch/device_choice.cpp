#include "regex/dispatch/device_choice.hpp"

#include <algorithm>

#include "regex/cuda/kernel_list.hpp"
#include "regex/dispatch/launch_planner.hpp"

namespace harrow::regex {
namespace {

/// Each needle costs the scan about as much as a quarter of what the DFA does for a byte.
constexpr std::size_t kMostNeedlesBeforeDfa = 4;
constexpr double kMostLiteralHits = 1.0 / 100;

std::optional<Refusal> refusal_of(MatcherId matcher, const Plan& plan, const Query& query) {
  switch (matcher) {
    case MatcherId::kLiteralScan: return refuse_literal_scan(plan, query);
    case MatcherId::kStepProgram: return refuse_step_program(plan, query);
    case MatcherId::kBitStreams: return Refusal{"it runs on the CPU only"};
    case MatcherId::kCounters: return refuse_counters(plan, query);
    case MatcherId::kDfa:
      if (const auto& table = plan.table_dfa(table_for(plan, query)); !table)
        return table.refusal();
      break;
    case MatcherId::kBacktracker: break;
  }
  return std::nullopt;
}

bool dfa_answers(const Plan& plan, const Query& query) {
  return query.asks_only_presence() ? !refusal_of(MatcherId::kDfa, plan, query)
                                    : table_for(plan, query) == TableKind::kEnds;
}

Verdict weigh_literal_scan(const Plan& plan, const Query& query) {
  const LiteralPlan& literals = *plan.literals();
  if (literals.hit_rate > kMostLiteralHits) return {false, "its literals are too common"};
  if (literals.exact && query.asks_only_presence() &&
      literals.needle_count <= kMostNeedlesBeforeDfa) {
    return {true, "the pattern is only literals"};
  }
  if (!refusal_of(MatcherId::kDfa, plan, query))
    return {false, "the DFA reads whole tiles faster than the rows that a scan leaves"};
  return {true, "every match contains a literal, so only rows with one go on"};
}

Verdict weigh(MatcherId matcher, const Plan& plan, const Query& query) {
  if (matcher == MatcherId::kLiteralScan) return weigh_literal_scan(plan, query);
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

std::string describe(std::string name, LaunchShape shape, const std::string& more = "") {
  name.resize(16, ' ');
  return "  " + name + "grid " + std::to_string(shape.grid) + ", block " +
         std::to_string(shape.block) + ", shared " + std::to_string(shape.shared_bytes) + more +
         "\n";
}

std::string describe(const char* name, const TileLaunch& launch) {
  return describe(name, launch.shape, ", tile " + std::to_string(launch.tile.capacity));
}

std::string describe(const char* name, const ScratchLaunch& launch) {
  return describe(name, launch.shape,
                  ", " + std::to_string(launch.words) + " words of " +
                      cuda::name_of(launch.scratch_class) + " scratch at first");
}

}  // namespace

bool knows_starts(const Plan& plan) { return plan.facts().anchored || plan.match_bytes() > 0; }

TableKind table_for(const Plan& plan, const Query& query) {
  const bool finds_ends =
      !query.asks_only_presence() &&
      (query.groups.empty() || plan.facts().anchored || plan.has_only_short_looks()) &&
      (!query.wants_spans() || knows_starts(plan) || plan.table_dfa(TableKind::kStarts)) &&
      plan.table_dfa(TableKind::kEnds);
  return finds_ends ? TableKind::kEnds : TableKind::kPresence;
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
      choice.add(matcher, weigh(matcher, plan, choice.query));
    }
  }
}

std::string describe_launches(const Choice& choice, const cuda::DeviceProperties& device) {
  constexpr Workload kShortRows{1 << 23, 128, true};
  constexpr Workload kLongRows{1 << 13, 128 << 10, false};
  const Plan& plan = *choice.plan;
  const LaunchPlanner planner(launch_table(), device);
  const bool has_steps = !choice.query.groups.empty() && steps_find_groups(plan);
  const auto steps_bytes = [&] { return planner.shared_part(plan.flat_steps().bytes()); };
  const auto table_bytes = [&](TableKind kind) {
    return planner.shared_part(plan.table_dfa(kind)->bytes());
  };
  std::string text = "launches, for 1 GiB in rows of 128 bytes, or of 128 KiB for long rows:\n";
  for (const Pick& pick : choice.stages) {
    Workload rows = kShortRows;
    rows.is_consecutive = &pick == &choice.stages.front();
    if (pick.matcher == MatcherId::kLiteralScan) {
      text +=
          describe(cuda::ScanLiterals::kName, planner.literal_scan(rows, rows.mean_bytes).shape);
    } else if (pick.matcher == MatcherId::kStepProgram) {
      text += describe(cuda::StepRows::kName, planner.thread_per_row(rows, steps_bytes()));
      text += describe(cuda::StepLongRows::kName, planner.warp_per_row(kLongRows, steps_bytes()));
    } else if (pick.matcher == MatcherId::kDfa) {
      const TableKind kind = table_for(plan, choice.query);
      text += describe(cuda::DfaRows::kName, planner.thread_per_row(rows, table_bytes(kind)));
      text += describe(cuda::DfaPieces::kName, planner.block_per_row(kLongRows, table_bytes(kind)));
      if (!choice.query.wants_spans() || kind != TableKind::kEnds) continue;
      if (choice.query.groups.empty() && knows_starts(plan)) continue;
      const std::uint32_t shared = (has_steps ? steps_bytes() : 0) +
                                   (knows_starts(plan) ? 0 : table_bytes(TableKind::kStarts));
      text += describe(cuda::FinishMatches::kName, planner.thread_per_match(kShortRows, shared));
    } else if (pick.matcher == MatcherId::kCounters) {
      text += describe(cuda::CountRows::kName,
                       *planner.counters(rows, plan.counter_machine(kInPlace), {}));
    } else if (const auto launch = planner.backtracker(rows, plan.machine(kInPlace), {})) {
      text += describe(cuda::Backtrack::kName, *launch);
    }
  }
  if (!plan.cuts()) {
    text += "  in the counters and the backtracker a long row has one thread, since " +
            std::string(plan.cuts().refusal().reason) + "\n";
  }
  return text + "launch parameters:\n" + describe(planner.table()) + "\n";
}

}  // namespace harrow::regex
