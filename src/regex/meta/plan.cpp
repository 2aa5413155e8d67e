#include "regex/meta/plan.hpp"

#include <algorithm>

#include "regex/analysis/byte_matching.hpp"
#include "regex/analysis/long_repeats.hpp"
#include "regex/syntax/compiled_size.hpp"
#include "regex/syntax/parse.hpp"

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
      facts_(facts_of(root_, syntax.classes)) {}

const Expected<LiteralPlan>& Plan::literals() const {
  return literals_.get([&] { return build_literal_plan(root_, syntax_.classes); });
}

const Expected<WordTable>& Plan::words() const {
  return words_.get([&]() -> Expected<WordTable> {
    WordList list;
    if (!list.add(root_, syntax_)) return Refusal{"the pattern is not a list of words"};
    return WordTable(std::move(list));
  });
}

const Expected<StepPlan>& Plan::steps() const {
  return steps_.get([&] { return build_step_plan(root_, syntax_, budget_); });
}

const Expected<StreamPlan>& Plan::streams() const {
  return streams_.get([&]() -> Expected<StreamPlan> {
    if (!steps()) return steps().refusal();
    const Expected<StreamClasses> classes = collect_stream_classes(*steps(), syntax_);
    if (!classes) return classes.refusal();
    return std::make_unique<StreamPlan>(*steps(), syntax_, *classes);
  });
}

bool Plan::needs_characters() const {
  const auto is_ascii = [](const CharClass* set) { return set->set().is_ascii(); };
  return facts_.nullable || (!std::ranges::all_of(streams()->classes().classes, is_ascii) &&
                             !can_match_bytes(root_, syntax_));
}

const Plan& Plan::written_out() const {
  return written_out_.get([&] { return Plan(root_, syntax_, limits_, StepBudget::kLarge); });
}

const Expected<CounterPlan>& Plan::counters() const {
  return counters_.get([&] { return build_counter_plan(root_, syntax_); });
}

const Expected<CutPlan>& Plan::cuts() const {
  return cuts_.get([&] { return build_cut_plan(root_, syntax_); });
}

const Expected<CutPlan>& Plan::cuts_for_pieces() const {
  static const Expected<CutPlan> one_start = Refusal{"a row has one start"};
  return facts_.anchored ? one_start : cuts();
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

const Expected<EquivalenceClasses>& Plan::alphabet() const {
  return alphabet_.get([&]() -> Expected<EquivalenceClasses> {
    const Nfa& forward = nfa(Direction::kForward);
    const auto needs_backtracker = [](const Instruction& instruction) {
      return instruction.op > Instruction::Op::kPeek;
    };
    if (std::ranges::any_of(forward.instructions, needs_backtracker)) {
      return Refusal{
          "the pattern looks at more than one character, has an atomic group or refers to a group"};
    }
    return build_equivalence_classes(forward, syntax_);
  });
}

const BacktrackTables& Plan::backtrack_tables() const {
  return backtrack_tables_.get(
      [&] { return build_backtrack_tables(backtrack_nfa(), syntax_.classes); });
}

std::optional<StartFilter> Plan::start_filter() const {
  if (facts_.anchored || syntax_.is_read.empty()) return std::nullopt;
  return StartFilter::of(root_, syntax_.classes);
}

const ClassTables& Plan::class_tables() const {
  return class_tables_.get([&] { return ClassTables(syntax_); });
}

const Expected<PagedClasses>& Plan::paged_classes() const {
  return paged_classes_.get([&] { return build_paged_classes(root_, syntax_); });
}

const Expected<DenseDfa>& Plan::dense_dfa(DenseKind kind) const {
  return dense_dfas_[static_cast<int>(kind)].get([&]() -> Expected<DenseDfa> {
    if (!paged_classes()) return paged_classes().refusal();
    return build_dense_dfa(root_, syntax_.classes, *paged_classes(), kind);
  });
}

bool Plan::has_only_short_looks() const {
  return std::max(widest_look(root_, Side::kFront), widest_look(root_, Side::kBack)) <=
         DenseDfa::kLongestLook;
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

Program::Program(std::string_view pattern, Dialect dialect, Flags flags, const Limits& limits,
                 const Rewrite& rewrite)
    : pattern_(pattern),
      flags_(flags),
      limits_(limits),
      syntax_(parse(pattern, flags, limits.compiled_bytes, dialect)) {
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
