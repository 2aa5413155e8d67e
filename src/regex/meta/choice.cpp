#include "regex/meta/choice.hpp"

#include <algorithm>

#include "regex/engines/literal/literal_scan.hpp"
#include "regex/meta/device_choice.hpp"
#include "regex/meta/settings.hpp"

namespace harrow::regex {
namespace {

/// Above this expected rate of hits, reading every byte as bit streams is faster than visiting
/// hits.
constexpr double kMostLiteralHits = 1.0 / 100;
/// Above this many operations, a DFA lookup for each byte is faster than the bit streams.
constexpr std::size_t kMostStreamOps = 400;
/// Up to this many, the bit streams find groups about as fast as the step program.
constexpr std::size_t kFewStreamOps = 150;
/// Up to this many, visiting each at every character is faster than jumping over a long count.
constexpr std::size_t kFewCounterStates = 150;
/// The backtracker's worst case is the pattern written out, and the counters' every case its
/// states.
constexpr std::size_t kLeastSavingByCounters = 16;
/// With more, clearing the backtracker's log takes longer than the counters do.
constexpr std::size_t kMostSavingForTrial = 256;
/// With fewer, or in a smaller tree, the bit streams are faster than a table of words.
constexpr std::size_t kLeastWords = 20;
constexpr std::size_t kLeastNodesOfWords = 100;
constexpr std::string_view kFewWords = "the pattern is not a long list of words";
constexpr double kMostDeferredByTrial = 0.5;
constexpr double kMostDeferredBySteps = 0.5;
constexpr double kMostDeferredByStreams = 0.9;
constexpr double kMostDeferredByLiterals = 0.8;

bool never_gives_back(const Steps& steps) {
  return std::ranges::all_of(steps, [](const Step& step) {
    return (step.kind != Step::Kind::kRun || step.possessive) &&
           std::ranges::all_of(step.arms, never_gives_back, &Arm::steps);
  });
}

Verdict weigh_step_program(const Plan& plan, const Query& query) {
  const StepPlan& steps = *plan.steps();
  if (plan.facts().anchored && (query.wants_spans() || never_gives_back(steps.steps))) {
    return {true, "the pattern is anchored, so each row has one start to try",
            kMostDeferredBySteps};
  }
  if (!query.groups.empty() && steps.start.prefix_mask != 0) {
    return {true, "a match begins with a literal, whose first place is the likely start",
            kMostDeferredBySteps};
  }
  if (refuse_bit_streams(plan, query) && !query.groups.empty()) {
    return {true, "the first path is worth a try before the backtracker", kMostDeferredBySteps};
  }
  if (!query.groups.empty() && plan.streams()->program({}).ops.size() > kFewStreamOps) {
    return {true, "the pattern is long, so the first path is worth a try", kMostDeferredBySteps};
  }
  return {false, "the first path would often be the wrong one"};
}

/// The share of the text that the literal scan can pass on and still save time. Short stream
/// programs are hardly slower than the scan itself. The costs are rough, in picoseconds a byte.
double break_even_share(const Plan& plan, const Query& query) {
  constexpr double kScanAndCopy = 95;
  constexpr double kAsciiClass = 8;
  constexpr double kClassOfAnotherScript = 60;
  constexpr double kStreamOp = 2;
  constexpr double kReadingSpans = 30;
  if (refuse_bit_streams(plan, query)) return kMostDeferredByLiterals;
  double saved = kStreamOp * plan.streams()->program({}).ops.size();
  for (const CharClass* set : plan.streams()->classes().classes) {
    saved += set->ascii() == AsciiBits{} ? kClassOfAnotherScript : kAsciiClass;
  }
  if (query.wants_spans()) saved += kReadingSpans;
  return std::min(saved / (saved + kScanAndCopy), kMostDeferredByLiterals);
}

Verdict weigh_literal_scan(const Plan& plan, const Query& query) {
  const LiteralPlan& literals = *plan.literals();
  if (literals.hit_rate > kMostLiteralHits) return {false, "its literals are too common"};
  if (literal_scan_answers(literals, query)) return {true, "the pattern is only literals"};
  if (plan.facts().anchored && !refuse_step_program(plan, query) &&
      never_gives_back(plan.steps()->steps)) {
    return {false, "the step program rejects a row sooner"};
  }
  if (literal_scan_follows_hits(plan, query)) {
    return {true, "every match begins with a literal, so only those places are tried",
            break_even_share(plan, query)};
  }
  return {true, "every match contains a literal, so only rows with one go on",
          break_even_share(plan, query)};
}

Verdict weigh_words(const Plan& plan) {
  if (plan.words()->size() < kLeastWords || plan.facts().ends.any()) return {false, kFewWords};
  return {true, "looks up the first bytes at each place in a table of the words"};
}

Verdict weigh_bit_streams(const Plan& plan, const Query& query) {
  if (query.asks_only_presence() && plan.streams()->program({}).ops.size() > kMostStreamOps) {
    return {false, "the pattern is long enough for the DFA to be faster"};
  }
  return {true, "finds the matches of all rows at once", kMostDeferredByStreams};
}

Verdict weigh_counters(const Plan& plan) {
  if (plan.counters()->states.size() > kFewCounterStates && !plan.facts().has_count_without_jumps)
    return {false, "the pattern is long enough for the backtracker's jumps to be faster"};
  return {true, "takes the rows that are left, at a cost that the counts do not change"};
}

Verdict weigh(MatcherId matcher, const Plan& plan, const Query& query) {
  switch (matcher) {
    case MatcherId::kLiteralScan: return weigh_literal_scan(plan, query);
    case MatcherId::kWords: return weigh_words(plan);
    case MatcherId::kStepProgram: return weigh_step_program(plan, query);
    case MatcherId::kBitStreams: return weigh_bit_streams(plan, query);
    case MatcherId::kDfa: return {true, "takes the rows that are left"};
    case MatcherId::kCounters: return weigh_counters(plan);
    case MatcherId::kBacktracker: break;
  }
  return {true, "takes any row that is still left, in linear time"};
}

bool is_worth_a_trial(const Plan& plan) {
  return !plan.facts().has_count_without_jumps || plan.counters()->saving <= kMostSavingForTrial;
}

bool is_found_as_one_literal(const Choice& choice) {
  if (choice.picks.empty() || choice.picks[0].matcher != MatcherId::kLiteralScan) return false;
  const LiteralPlan& literals = *choice.plan->literals();
  return literals.needle_count == 1 && literal_scan_answers(literals, choice.query);
}

Form form_for(Anchoring anchoring, const Query& query) {
  if (anchoring == Anchoring::kAtStart) return Form::kAtStart;
  if (anchoring == Anchoring::kWholeRow) return Form::kWholeRow;
  if (query.asks_only_presence()) return Form::kAnywhere;
  return query.groups.empty() ? Form::kWithoutGroups : Form::kWithGroups;
}

}  // namespace

Choice choose(const Program& program, Anchoring anchoring, const Query& query, Device device,
              std::optional<MatcherId> preferred) {
  return choose(program.plan(form_for(anchoring, query)), query, device, preferred);
}

Choice choose(const Plan& plan, const Query& query, Device device,
              std::optional<MatcherId> preferred) {
  Choice choice{.device = device, .plan = &plan, .query = query};
  if (plan.facts().anchored && !plan.facts().nullable) choice.query.scope = Query::Scope::kFirst;
  if (device != Device::kCpu) {
    choose_kernels(choice, preferred);
    return choice;
  }

  const auto refusal_of = [&](MatcherId matcher) {
    const auto refuse = kMatchers[index_of(matcher)].refuse;
    return refuse != nullptr ? refuse(plan, choice.query) : std::nullopt;
  };
  choice.is_forced = preferred && !refusal_of(*preferred);
  for (std::size_t i = 0; i < kMatchers.size(); ++i) {
    const auto matcher = static_cast<MatcherId>(i);
    // The DFA's alphabet is costly to build and rarely needed, so that waits until rows reach it.
    const bool is_asked_late = matcher == MatcherId::kDfa && !choice.picks.empty();
    Verdict verdict{};
    if (choice.is_forced && matcher <= preferred) {
      verdict = forced_verdict(matcher == preferred);
    } else if (matcher == MatcherId::kWords && plan.root().expanded_size < kLeastNodesOfWords) {
      verdict = {false, kFewWords};
    } else if (matcher < MatcherId::kDfa && !choice.picks.empty() &&
               choice.picks.back().matcher == MatcherId::kWords) {
      verdict = {false, "the pattern is a list of words"};
    } else if (matcher < MatcherId::kDfa && is_found_as_one_literal(choice)) {
      // Weighing these would take longer than a short column does.
      verdict = matcher == MatcherId::kBitStreams ? Verdict{true, "takes the rows that are left"}
                                                  : Verdict{false, "the pattern is one literal"};
    } else if (matcher == MatcherId::kCounters && !plan.facts().has_long_count) {
      verdict = {false, "the pattern has no long count"};
    } else if (const auto refusal = is_asked_late ? std::nullopt : refusal_of(matcher)) {
      verdict = {false, refusal->reason};
    } else {
      verdict = weigh(matcher, plan, choice.query);
    }
    if (matcher == MatcherId::kCounters && verdict.use && preferred != matcher &&
        is_worth_a_trial(plan)) {
      choice.picks.push_back(
          {.matcher = MatcherId::kBacktracker,
           .reason = "takes the rows that it finishes sooner than the counters would",
           .most_deferred = kMostDeferredByTrial,
           .is_trial = true});
    }
    choice.add(matcher, verdict);
    if (matcher == MatcherId::kCounters && plan.facts().has_long_count && !plan.steps() &&
        preferred != MatcherId::kBacktracker) {
      choice.picks.push_back(
          {.matcher = MatcherId::kBitStreams,
           .reason = "may take the rows that are left, with the counts written out",
           .budget = StepBudget::kLarge});
    }
  }
  return choice;
}

bool counters_beat_backtracker(const Plan& plan) {
  return plan.facts().has_count_without_jumps && plan.counters() &&
         plan.counters()->saving >= kLeastSavingByCounters;
}

bool member_uses_counters(const Plan& plan) {
  const std::optional<MatcherId> preferred = preferred_matcher();
  if (preferred == MatcherId::kCounters) return static_cast<bool>(plan.counters());
  return preferred != MatcherId::kBacktracker && counters_beat_backtracker(plan);
}

bool streams_beat_decoding(const Choice& choice, std::size_t characters, std::size_t bytes) {
  // In picoseconds: for a character, and else for a byte.
  constexpr std::size_t kDecoding = 5000;
  constexpr std::size_t kClassifying = 300;
  constexpr std::size_t kStreamOp = 5;
  const std::size_t spent = kDecoding * characters;
  if (spent <= kClassifying * bytes) return false;
  const bool has_streams = std::ranges::any_of(choice.picks, [](const Pick& pick) {
    return pick.matcher == MatcherId::kBitStreams && pick.budget == StepBudget::kUsual;
  });
  return has_streams &&
         spent >
             (kClassifying + kStreamOp * choice.plan->streams()->program({}).ops.size()) * bytes;
}

}  // namespace harrow::regex
