#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "harrow/regex/flags.hpp"
#include "harrow/regex/limits.hpp"
#include "regex/analysis/cuts.hpp"
#include "regex/analysis/facts.hpp"
#include "regex/engines/backtrack/backtrack_tables.hpp"
#include "regex/engines/backtrack/start_filter.hpp"
#include "regex/engines/bitstreams/stream_plan.hpp"
#include "regex/engines/counters/counter_plan.hpp"
#include "regex/engines/dense_dfa/dense_dfa.hpp"
#include "regex/engines/dense_dfa/paged_classes.hpp"
#include "regex/engines/lazy_dfa/dfa_matcher.hpp"
#include "regex/engines/literal/literal_plan.hpp"
#include "regex/engines/literal/window_needles.hpp"
#include "regex/engines/steps/flat_steps.hpp"
#include "regex/engines/words/word_table.hpp"
#include "regex/nfa/equivalence_classes.hpp"

namespace harrow::regex {

/// One tree, and what each matcher runs for it. The parts are built when first asked for.
class Plan {
 public:
  Plan(Node root, const Syntax& syntax, const Limits& limits,
       StepBudget budget = StepBudget::kUsual);

  const Syntax& syntax() const { return syntax_; }
  const Node& root() const { return root_; }
  const Facts& facts() const { return facts_; }

  const Expected<LiteralPlan>& literals() const;
  const Expected<WordTable>& words() const;
  const Expected<StepPlan>& steps() const;
  const Expected<StreamPlan>& streams() const;
  /// Whether the bit streams must find where characters begin. It requires `streams`.
  bool needs_characters() const;
  /// The same tree with a large budget of steps.
  const Plan& written_out() const;
  const Expected<CounterPlan>& counters() const;
  const Expected<CutPlan>& cuts() const;
  /// The same, unless there is no use in searching all of a row's pieces.
  const Expected<CutPlan>& cuts_for_pieces() const;
  const Nfa& nfa(Direction direction) const;
  const Expected<EquivalenceClasses>& alphabet() const;
  const BacktrackTables& backtrack_tables() const;
  std::optional<StartFilter> start_filter() const;
  const ClassTables& class_tables() const;
  const Expected<PagedClasses>& paged_classes() const;
  const Expected<DenseDfa>& dense_dfa(DenseKind kind) const;
  bool has_only_short_looks() const;
  /// The bytes of every match, or zero if they may differ.
  std::uint32_t match_bytes() const;
  /// These two require `literals` and `steps`.
  const std::vector<WindowNeedle>& window_needles() const;
  const FlatProgram& flat_steps() const;
  /// `place` takes a vector and returns where the backtracker will find its values.
  Machine machine(auto&& place) const {
    return machine_of(backtrack_nfa(), backtrack_tables(), root_.min_width, place);
  }
  /// Likewise. It requires `counters`.
  CounterMachine counter_machine(auto&& place) const {
    const CounterPlan& plan = *counters();
    return {.backtracker = machine_of(plan.backtrack_nfa, plan.backtrack_tables, 0, place),
            .states = place(plan.states),
            .looks = place(plan.looks),
            .look_count = static_cast<std::uint32_t>(plan.looks.size()),
            .main = plan.main,
            .widest_part = plan.widest_part,
            .bit_words = plan.bit_words,
            .verifier = plan.verifier};
  }
  DfaCache& dfa_cache() const { return dfa_cache_; }

 private:
  const Nfa& backtrack_nfa() const;
  Machine machine_of(const Nfa& forward, const BacktrackTables& tables, std::uint32_t least_bytes,
                     auto&& place) const {
    return {.instructions = place(forward.instructions),
            .instruction_facts = place(tables.instruction_facts),
            .subroutines = place(forward.subroutines),
            .case_mappings = place(tables.case_mappings),
            .case_mapping_count = static_cast<std::uint32_t>(tables.case_mappings.size()),
            .classes = class_tables().view(place),
            .start = forward.start,
            .memo = tables.memo,
            .slot_count = static_cast<std::uint32_t>(2 * (syntax_.group_names.size() + 1)),
            .is_anchored = facts_.anchored,
            .after_empty = syntax_.semantics.after_empty,
            .least_bytes = least_bytes,
            .step_budget = tables.reads_groups ? std::min(limits_.steps_per_row, kNoStepBudget)
                                               : kNoStepBudget};
  }

  Node root_;
  const Syntax& syntax_;
  Limits limits_;
  StepBudget budget_;
  Facts facts_;
  Lazy<Expected<LiteralPlan>> literals_;
  Lazy<Expected<WordTable>> words_;
  Lazy<Expected<StepPlan>> steps_;
  Lazy<Expected<StreamPlan>> streams_;
  Lazy<Plan> written_out_;
  Lazy<Expected<CounterPlan>> counters_;
  Lazy<Expected<CutPlan>> cuts_;
  std::array<Lazy<Nfa>, 2> nfas_;
  Lazy<Nfa> jumping_nfa_;
  Lazy<Expected<EquivalenceClasses>> alphabet_;
  Lazy<Expected<PagedClasses>> paged_classes_;
  std::array<Lazy<Expected<DenseDfa>>, 3> dense_dfas_;
  Lazy<std::vector<WindowNeedle>> window_needles_;
  Lazy<FlatProgram> flat_steps_;
  Lazy<ClassTables> class_tables_;
  Lazy<BacktrackTables> backtrack_tables_;
  mutable DfaCache dfa_cache_;
};

/// The trees that a pattern is run as, so that matchers know one kind of search.
enum class Form : std::uint8_t {
  kWithGroups,
  kWithoutGroups,
  // These three keep only whether a row matches.
  kAnywhere,
  kAtStart,
  kWholeRow,
};

/// A compiled pattern.
class Program {
 public:
  /// Changes the tree once it is parsed.
  using Rewrite = std::function<void(Syntax&)>;

  Program(std::string_view pattern, Dialect dialect, Flags flags, const Limits& limits,
          const Rewrite& rewrite = {});

  const std::string& pattern() const { return pattern_; }
  Flags flags() const { return flags_; }
  const Limits& limits() const { return limits_; }
  const Syntax& syntax() const { return syntax_; }
  const Plan& plan(Form form) const;

 private:
  std::string pattern_;
  Flags flags_;
  Limits limits_;
  Syntax syntax_;
  std::array<Lazy<Plan>, 5> plans_;
};

}  // namespace harrow::regex
