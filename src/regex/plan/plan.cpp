#include "regex/plan/plan.hpp"

#include <algorithm>

#include "regex/plan/byte_matching.hpp"
#include "regex/plan/facts.hpp"
#include "regex/plan/long_repeats.hpp"
#include "regex/syntax/compiled_size.hpp"
#include "regex/syntax/parser.hpp"

namespace harrow::regex {
namespace {

Node tree_for(Form form, const Syntax& syntax) {
  Node tree =
      form == Form::kWithGroups ? syntax.root : with_only_groups(syntax.root, syntax.is_read);
  if (tree.height <= kTallestOptimisedTree && has_count_without_jumps(tree, syntax.classes))
    tree = with_atomic_iterations(tree, syntax.classes);
  if (form == Form::kWithGroups || form == Form::kWithoutGroups) return tree;
  // What a match can do without may still set a group that is read.
  if (syntax.is_read.empty()) {
    if (form != Form::kWholeRow) tree = trim_for_presence(std::move(tree), Side::kBack);
    if (form == Form::kAnywhere) tree = trim_for_presence(std::move(tree), Side::kFront);
  }
  if (form == Form::kAnywhere) return tree;
  std::vector<Node> items;
  items.push_back(make_assertion(Assertion::kTextStart));
  items.push_back(std::move(tree));
  if (form == Form::kWholeRow) items.push_back(make_assertion(Assertion::kTextEnd));
  return make_sequence(std::move(items));
}

}  // namespace

Plan::Plan(Node root, const Syntax& syntax, const Limits& limits, StepBudget budget)
    : root_(std::move(root)),
      syntax_(syntax),
      limits_(limits),
      budget_(budget),
      facts_{.anchored = is_anchored(root_),
             .nullable = root_.nullable(),
             .has_empty_loop = has_empty_loop(root_),
             .prefers_non_empty = prefers_non_empty(root_),
             .has_long_count = has_long_count(root_),
             .has_count_without_jumps = has_count_without_jumps(root_, syntax.classes),
             .has_routines = has_any(root_, {Node::Kind::kLookaround, Node::Kind::kAtomic})} {}

const Feasible<LiteralPlan>& Plan::literals() const {
  return literals_.get([&] { return build_literal_plan(root_, syntax_.classes); });
}

const Feasible<StepPlan>& Plan::steps() const {
  return steps_.get([&] { return build_step_plan(root_, syntax_, budget_); });
}

const Feasible<StreamPlan>& Plan::streams() const {
  return streams_.get([&]() -> Feasible<StreamPlan> {
    if (!steps()) return steps().refusal();
    const Feasible<StreamClasses> classes = collect_stream_classes(*steps(), syntax_);
    if (!classes) return classes.refusal();
    return std::make_unique<StreamPlan>(*steps(), syntax_, *classes);
  });
}

bool Plan::needs_characters() const {
  const auto is_ascii = [](const CharClass* set) { return set->set().is_ascii(); };
  return facts_.nullable || (!std::ranges::all_of(streams()->classes().classes, is_ascii) &&
                             !can_match_bytes(root_, syntax_.classes));
}

const Plan& Plan::written_out() const {
  return written_out_.get([&] { return Plan(root_, syntax_, limits_, StepBudget::kLarge); });
}

const Feasible<CounterPlan>& Plan::counters() const {
  return counters_.get([&] { return build_counter_plan(root_, syntax_); });
}

const Feasible<CutPlan>& Plan::cuts() const {
  return cuts_.get([&] { return build_cut_plan(root_, syntax_.classes); });
}

const Nfa& Plan::nfa(Direction direction) const {
  return nfas_[static_cast<int>(direction)].get(
      [&] { return build_nfa(root_, direction, syntax_.classes); });
}

const Nfa& Plan::backtrack_nfa() const {
  if (!facts_.has_long_count) return nfa(Direction::kForward);
  return jumping_nfa_.get(
      [&] { return build_nfa(root_, Direction::kForward, syntax_.classes, Counting::kInJumps); });
}

const Feasible<Alphabet>& Plan::alphabet() const {
  return alphabet_.get([&]() -> Feasible<Alphabet> {
    const Nfa& forward = nfa(Direction::kForward);
    const auto needs_backtracker = [](const Instruction& instruction) {
      return instruction.op > Instruction::Op::kPeek;
    };
    if (std::ranges::any_of(forward.instructions, needs_backtracker)) {
      return Refusal{
          "the pattern looks at more than one character, has an atomic group or refers to a group"};
    }
    return build_alphabet(forward, syntax_);
  });
}

const BacktrackTables& Plan::backtrack_tables() const {
  return backtrack_tables_.get(
      [&] { return build_backtrack_tables(backtrack_nfa(), syntax_.classes); });
}

const ClassTables& Plan::class_tables() const {
  return class_tables_.get([&] { return ClassTables(syntax_); });
}

const Feasible<TableAlphabet>& Plan::table_alphabet() const {
  return table_alphabet_.get([&] { return build_table_alphabet(root_, syntax_); });
}

const Feasible<TableDfa>& Plan::table_dfa(TableKind kind) const {
  return table_dfas_[static_cast<int>(kind)].get([&]() -> Feasible<TableDfa> {
    if (!table_alphabet()) return table_alphabet().refusal();
    return build_table_dfa(root_, syntax_.classes, *table_alphabet(), kind);
  });
}

bool Plan::has_only_short_looks() const {
  return std::max(widest_look(root_, Side::kFront), widest_look(root_, Side::kBack)) <=
         TableDfa::kLongestLook;
}

std::uint32_t Plan::match_bytes() const {
  const bool is_fixed = root_.min_width == root_.max_width && root_.max_width != kUnbounded;
  return is_fixed && consumes_only_ascii(root_, syntax_.classes) ? root_.min_width : 0;
}

const std::vector<WindowNeedle>& Plan::window_needles() const {
  return window_needles_.get([&] { return build_window_needles(*literals()); });
}

const FlatProgram& Plan::flat_steps() const {
  return flat_steps_.get([&] { return flatten_steps(*steps(), syntax_.classes); });
}

Program::Program(std::string_view pattern, Flags flags, const Limits& limits,
                 const Rewrite& rewrite)
    : pattern_(pattern),
      flags_(flags),
      limits_(limits),
      syntax_(parse(pattern, flags, limits.compiled_bytes)) {
  if (!rewrite) return;
  rewrite(syntax_);
  check_compiled_size(compiled_size(syntax_), limits.compiled_bytes);
}

const Plan& Program::plan(Form form) const {
  if (form == Form::kWithoutGroups && syntax_.group_names.empty()) form = Form::kWithGroups;
  return plans_[static_cast<int>(form)].get(
      [&] { return Plan(tree_for(form, syntax_), syntax_, limits_); });
}

}  // namespace harrow::regex
