#include "regex/meta/adapters.hpp"

#include <algorithm>

#include "regex/engines/backtrack/backtrack_matcher.hpp"
#include "regex/engines/bitstreams/bit_streams.hpp"
#include "regex/engines/counters/counter_matcher.hpp"
#include "regex/engines/literal/literal_scan.hpp"
#include "regex/engines/steps/step_program.hpp"
#include "regex/engines/words/word_matcher.hpp"

namespace harrow::regex {
namespace {

constexpr std::uint32_t kLongestShortRun = 16;

/// Such a run reads to the row's end and back from each start, which the bit streams do faster.
bool has_run_that_gives_back(const Steps& steps) {
  return std::ranges::any_of(steps, [](const Step& step) {
    return (step.kind == Step::Kind::kRun && step.greed == Greed::kGreedy && !step.possessive &&
            step.max > kLongestShortRun) ||
           std::ranges::any_of(step.arms, has_run_that_gives_back, &Arm::steps);
  });
}

LazyDfaTables lazy_dfa_tables(const Plan& plan) {
  const auto nfa = [&plan](Direction direction) -> const Nfa& { return plan.nfa(direction); };
  return {plan.syntax(), plan.facts(), *plan.alphabet(), nfa, plan.dfa_cache()};
}

}  // namespace

std::optional<Refusal> refuse_literal_scan(const Plan& plan, const Query& /*query*/) {
  if (!plan.literals()) return plan.literals().refusal();
  return std::nullopt;
}

bool literal_scan_follows_hits(const Plan& plan, const Query& query) {
  const LiteralPlan& literals = *plan.literals();
  Query first_match = query;
  first_match.scope = Query::Scope::kFirst;
  return literals.set.begins_match && !literal_scan_answers(literals, query) &&
         !plan.facts().anchored && !refuse_step_program(plan, first_match) &&
         (!query.groups.empty() || !has_run_that_gives_back(plan.steps()->steps));
}

std::unique_ptr<Matcher> start_literal_scan(const Plan& plan, const Query& query) {
  const StepPlan* steps = literal_scan_follows_hits(plan, query) ? &*plan.steps() : nullptr;
  return make_literal_scan(*plan.literals(), steps, plan.syntax(), query);
}

std::optional<Refusal> refuse_words(const Plan& plan, const Query& query) {
  if (!plan.words()) return plan.words().refusal();
  const auto is_whole = [&](std::uint32_t group) { return is_whole_match(plan.root(), group); };
  if (!std::ranges::all_of(query.groups, is_whole))
    return Refusal{"a group is only a part of the match"};
  return std::nullopt;
}

std::unique_ptr<Matcher> start_words(const Plan& plan, const Query& query) {
  return make_word_matcher(*plan.words(), query);
}

std::optional<Refusal> refuse_step_program(const Plan& plan, const Query& query) {
  if (query.wants_all()) return Refusal{"it finds only the first match of a row"};
  if (plan.facts().has_empty_loop) return Refusal{"a loop's body can match nothing"};
  if (!plan.steps()) return plan.steps().refusal();
  if (!plan.steps()->looks_plainly)
    return Refusal{"a lookaround has more than literals and classes"};
  return std::nullopt;
}

std::unique_ptr<Matcher> start_step_program(const Plan& plan, const Query& /*query*/) {
  return make_step_program(*plan.steps(), plan.syntax(), plan.facts().anchored);
}

std::optional<Refusal> refuse_bit_streams(const Plan& plan, const Query& query) {
  if (plan.facts().has_empty_loop && !query.asks_only_presence()) {
    return Refusal{"a loop's body can match nothing"};
  }
  if (!plan.streams()) return plan.streams().refusal();
  return std::nullopt;
}

std::unique_ptr<Matcher> start_bit_streams(const Plan& plan, const Query& query) {
  const auto fallback = [&plan, &query] { return start_backtracker(plan, query); };
  const auto cuts = [&plan] { return plan.cuts_for_pieces() ? &*plan.cuts() : nullptr; };
  const bool may_hide_longer = !plan.facts().prefers_non_empty &&
                               plan.syntax().semantics.after_empty == AfterEmpty::kLongerMatch;
  return make_bit_streams({*plan.streams(), plan.facts().nullable, may_hide_longer,
                           plan.needs_characters(), cuts, fallback},
                          query);
}

std::optional<Refusal> refuse_dfa(const Plan& plan, const Query& /*query*/) {
  if (!plan.alphabet()) return plan.alphabet().refusal();
  return std::nullopt;
}

std::unique_ptr<Matcher> start_lazy_dfa(const Plan& plan, const Query& query) {
  return make_lazy_dfa(lazy_dfa_tables(plan), query);
}

std::unique_ptr<Matcher> start_lazy_dfa_trial(const Plan& plan, const Query& query) {
  return make_lazy_dfa_trial(lazy_dfa_tables(plan), query);
}

std::optional<Refusal> refuse_counters(const Plan& plan, const Query& /*query*/) {
  if (!plan.counters()) return plan.counters().refusal();
  return std::nullopt;
}

std::unique_ptr<Matcher> start_counters(const Plan& plan, const Query& query) {
  CounterMachine machine = plan.counter_machine(kInPlace);
  // Where the outlines do not do, the backtracker's jumps are faster than a bit for each count.
  if (plan.facts().has_long_count && !plan.facts().has_count_without_jumps) machine.bit_words = 0;
  return make_counters(machine, query);
}

std::unique_ptr<Matcher> start_backtracker(const Plan& plan, const Query& query) {
  return make_backtracker(plan.machine(kInPlace), plan.start_filter(), query);
}

std::unique_ptr<Matcher> start_backtracker_trial(const Plan& plan, const Query& query) {
  return make_backtracker_trial(plan.machine(kInPlace), std::ssize(plan.counters()->states), query);
}

}  // namespace harrow::regex
