#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "harrow/regex/flags.hpp"
#include "harrow/regex/limits.hpp"
#include "regex/plan/alphabet.hpp"
#include "regex/plan/backtrack_tables.hpp"
#include "regex/plan/counter_plan.hpp"
#include "regex/plan/cuts.hpp"
#include "regex/plan/flat_steps.hpp"
#include "regex/plan/literal_plan.hpp"
#include "regex/plan/shelf.hpp"
#include "regex/plan/stream_plan.hpp"
#include "regex/plan/table_alphabet.hpp"
#include "regex/plan/table_dfa.hpp"
#include "regex/plan/window_needles.hpp"

namespace harrow::regex {

class LazyDfa;

struct Facts {
  bool anchored = false;
  bool nullable = false;
  bool has_empty_loop = false;
  bool prefers_non_empty = false;
  bool has_long_count = false;
  bool has_count_without_jumps = false;
  bool has_routines = false;  // a lookaround at more than one character, or an atomic group
};

/// One tree, and what each matcher runs for it. The parts are built when first asked for.
class Plan {
 public:
  Plan(Node root, const Syntax& syntax, const Limits& limits,
       StepBudget budget = StepBudget::kUsual);

  const Syntax& syntax() const { return syntax_; }
  const Facts& facts() const { return facts_; }

  const Feasible<LiteralPlan>& literals() const;
  const Feasible<StepPlan>& steps() const;
  const Feasible<StreamPlan>& streams() const;
  /// Whether the bit streams must find where characters begin. It requires `streams`.
  bool needs_characters() const;
  /// The same tree with a large budget of steps.
  const Plan& written_out() const;
  const Feasible<CounterPlan>& counters() const;
  const Feasible<CutPlan>& cuts() const;
  const Nfa& nfa(Direction direction) const;
  const Feasible<Alphabet>& alphabet() const;
  const BacktrackTables& backtrack_tables() const;
  const ClassTables& class_tables() const;
  const Feasible<TableAlphabet>& table_alphabet() const;
  const Feasible<TableDfa>& table_dfa(TableKind kind) const;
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
  /// The states that earlier calls built.
  Shelf<LazyDfa>& dfas(Direction direction) const { return dfas_[static_cast<int>(direction)]; }

 private:
  const Nfa& backtrack_nfa() const;
  Machine machine_of(const Nfa& forward, const BacktrackTables& tables, std::uint32_t least_bytes,
                     auto&& place) const {
    return {.instructions = place(forward.instructions),
            .outlooks = place(tables.outlooks),
            .routines = place(forward.routines),
            .lower_cases = place(tables.lower_cases),
            .lower_case_count = static_cast<std::uint32_t>(tables.lower_cases.size()),
            .classes = class_tables().view(place),
            .start = forward.start,
            .memo = tables.memo,
            .slot_count = static_cast<std::uint32_t>(2 * (syntax_.group_names.size() + 1)),
            .is_anchored = facts_.anchored,
            .least_bytes = least_bytes,
            .step_budget = tables.reads_groups ? std::min(limits_.steps_per_row, kNoStepBudget)
                                               : kNoStepBudget};
  }

  Node root_;
  const Syntax& syntax_;
  Limits limits_;
  StepBudget budget_;
  Facts facts_;
  Lazy<Feasible<LiteralPlan>> literals_;
  Lazy<Feasible<StepPlan>> steps_;
  Lazy<Feasible<StreamPlan>> streams_;
  Lazy<Plan> written_out_;
  Lazy<Feasible<CounterPlan>> counters_;
  Lazy<Feasible<CutPlan>> cuts_;
  std::array<Lazy<Nfa>, 2> nfas_;
  Lazy<Nfa> jumping_nfa_;
  Lazy<Feasible<Alphabet>> alphabet_;
  Lazy<Feasible<TableAlphabet>> table_alphabet_;
  std::array<Lazy<Feasible<TableDfa>>, 3> table_dfas_;
  Lazy<std::vector<WindowNeedle>> window_needles_;
  Lazy<FlatProgram> flat_steps_;
  Lazy<ClassTables> class_tables_;
  Lazy<BacktrackTables> backtrack_tables_;
  mutable std::array<Shelf<LazyDfa>, 2> dfas_;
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

  Program(std::string_view pattern, Flags flags, const Limits& limits, const Rewrite& rewrite = {});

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
