#include "regex/engines/steps/steps.hpp"

#include <algorithm>
#include <utility>

#include "regex/analysis/facts.hpp"
#include "regex/engines/steps/step_analysis.hpp"

namespace harrow::regex {
namespace {

constexpr std::size_t kMostSteps = 2000;
constexpr std::size_t kMostStepsOfLargeBudget = 40000;
constexpr std::size_t kStepsPerGroup = 6;
/// A plain look is read character by character, each time that a loop comes by.
constexpr std::uint32_t kLongestPlainRun = 64;

/// About how many steps and characters of literals the node makes, if those are at most `most`.
/// Optional iterations nest, so only `kMostSteps` of them ever fit.
std::size_t count_steps(const Node& node, std::size_t most) {
  if (node.kind == Node::Kind::kRepeat && node.body().kind == Node::Kind::kClass) return 1;
  std::size_t count = node.kind == Node::Kind::kSequence ? 0 : 1;
  for (const Node& child : node.children) count += count_steps(child, most);
  if (node.kind == Node::Kind::kRepeat) {
    // A loop's body may be written once more: see `unroll_class_arm`.
    count *= node.min + (node.max == kUnbounded ? 2 : (node.max - node.min) * (most / kMostSteps));
  }
  return std::min(count, most + 1);
}

Step make_run(ClassId set, std::uint32_t min, std::uint32_t max, Greed greed) {
  return {.kind = Step::Kind::kRun, .set = set, .min = min, .max = max, .greed = greed};
}

/// A loop, or a branch round an optional body.
Step make_choice(Step::Kind kind, Greed greed, Arm body) {
  Step step{.kind = kind, .greed = greed, .arms = std::vector<Arm>(2)};
  step.arms[step.body_index()] = std::move(body);
  return step;
}

void list_groups(const Node& node, std::vector<std::uint32_t>& groups) {
  if (node.kind == Node::Kind::kGroup) groups.push_back(node.index);
  for (const Node& child : node.children) list_groups(child, groups);
}

class StepBuilder {
 public:
  explicit StepBuilder(const Syntax& syntax) : syntax_(syntax) {}

  Steps build(const Node& node) {
    Steps steps;
    append(node, steps);
    return steps;
  }

 private:
  Arm build_arm(const Node& node) {
    Arm arm{build(node), first_set(node, syntax_.classes)};
    list_groups(node, arm.groups);
    arm.may_be_undone =
        !is_in_repeat_ || (arm.groups.empty() && node.max_width <= kLongestPlainRun);
    return arm;
  }

  void append(const Node& node, Steps& steps) {
    switch (node.kind) {
      case Node::Kind::kClass: return append_character(node.index, steps);
      case Node::Kind::kRepeat: return append_repeat(node, steps);
      case Node::Kind::kAssertion:
        steps.push_back({.kind = Step::Kind::kAssertion, .assertion = node.assertion});
        return;
      case Node::Kind::kGroup:
        steps.push_back({.kind = Step::Kind::kSave, .slot = 2 * node.index});
        append(node.body(), steps);
        steps.push_back({.kind = Step::Kind::kSave, .slot = 2 * node.index + 1});
        return;
      case Node::Kind::kAlternation:
        steps.push_back({.kind = Step::Kind::kBranch});
        for (const Node& arm : node.children) steps.back().arms.push_back(build_arm(arm));
        return;
      case Node::Kind::kSequence:
        for (const Node& child : node.children) append(child, steps);
        return;
      case Node::Kind::kPeek:
        steps.push_back({.kind = Step::Kind::kPeek, .set = node.index, .look = node.look});
        return;
      case Node::Kind::kLookaround:
        steps.push_back(
            {.kind = Step::Kind::kLookaround, .look = node.look, .body = build(node.body())});
        return;
      case Node::Kind::kAtomic:
        steps.push_back({.kind = Step::Kind::kAtomic, .arms = {{.steps = build(node.body())}}});
        return;
      case Node::Kind::kBackreference:
      case Node::Kind::kConditional: return;  // refused beforehand
    }
  }

  void append_character(ClassId set, Steps& steps) const {
    const auto point = syntax_.classes[set].set().only_member();
    if (!point) return append_run(make_run(set, 1, 1, Greed::kGreedy), steps);
    if (steps.empty() || steps.back().kind != Step::Kind::kLiteral) {
      steps.push_back({.kind = Step::Kind::kLiteral});
    }
    append_utf8(steps.back().bytes, *point);
    steps.back().characters.push_back(set);
  }

  /// `\d\d\d*` is one run.
  static void append_run(Step run, Steps& steps) {
    if (!steps.empty() && steps.back().kind == Step::Kind::kRun && steps.back().set == run.set &&
        steps.back().min == steps.back().max) {
      run.min += steps.back().min;
      if (run.max != kUnbounded) run.max += steps.back().min;
      steps.pop_back();
    }
    steps.push_back(std::move(run));
  }

  void append_repeat(const Node& node, Steps& steps) {
    if (node.body().kind == Node::Kind::kClass) {
      return append_run(make_run(node.body().index, node.min, node.max, node.greed), steps);
    }
    const bool was_in_repeat = std::exchange(is_in_repeat_, is_in_repeat_ || node.max > 1);
    append_iterations(node, steps);
    is_in_repeat_ = was_in_repeat;
  }

  void append_iterations(const Node& node, Steps& steps) {
    for (std::uint32_t i = 0; i < node.min; ++i) append(node.body(), steps);
    if (node.max == kUnbounded) {
      Arm body{build(node.body()), first_set(node.body(), syntax_.classes)};
      if (node.greed == Greed::kGreedy && !node.body().nullable()) unroll_class_arm(body, steps);
      steps.push_back(make_choice(Step::Kind::kLoop, node.greed, std::move(body)));
      return;
    }
    Steps optional;
    for (std::uint32_t i = node.min; i < node.max; ++i) {
      Arm body = build_arm(node.body());
      body.may_be_undone &= optional.empty();
      std::ranges::move(optional, std::back_inserter(body.steps));
      optional.clear();
      optional.push_back(make_choice(Step::Kind::kBranch, node.greed, std::move(body)));
    }
    std::ranges::move(optional, std::back_inserter(steps));
  }

  /// Writes `(?:[^"\\]|\\.)*` as `[^"\\]*(?:\\.[^"\\]*)*`, which loops once an escape rather than
  /// once a character. The paths keep their order if no other arm can start within the class.
  void unroll_class_arm(Arm& loop, Steps& before) const {
    Steps& body = loop.steps;
    if (body.size() != 1 || body[0].kind != Step::Kind::kBranch) return;
    std::vector<Arm>& arms = body[0].arms;
    const auto run = std::ranges::find_if(arms, [](const Arm& arm) {
      return arm.steps.size() == 1 && arm.steps[0].kind == Step::Kind::kRun &&
             arm.steps[0].min == 1 && arm.steps[0].greed == Greed::kGreedy;
    });
    if (run == arms.end()) return;
    const ClassId set = run->steps[0].set;
    const bool is_contested = std::ranges::any_of(arms, [&](const Arm& arm) {
      return &arm != &*run && arm.first.intersects(syntax_.classes[set].set());
    });
    if (is_contested || (run->steps[0].max != 1 && run->steps[0].max != kUnbounded)) return;
    arms.erase(run);
    loop.first = loop.first - syntax_.classes[set].set();
    if (arms.size() == 1) body = Steps(std::move(arms[0].steps));
    body.push_back(make_run(set, 0, kUnbounded, Greed::kGreedy));
    append_run(body.back(), before);
  }

  const Syntax& syntax_;
  bool is_in_repeat_ = false;
};

bool captures_in_lookaround(const Node& node) {
  if (node.kind == Node::Kind::kLookaround) return has_any(node, {Node::Kind::kGroup});
  return std::ranges::any_of(node.children, captures_in_lookaround);
}

bool looks_plainly(const Steps& steps) {
  return std::ranges::all_of(steps, [](const Step& step) {
    return is_plain(step.body) && std::ranges::all_of(step.arms, looks_plainly, &Arm::steps);
  });
}

}  // namespace

bool is_plain(const Steps& steps) {
  if (steps.size() == 1 && steps[0].kind == Step::Kind::kBranch)
    return std::ranges::all_of(steps[0].arms, is_plain, &Arm::steps);
  return std::ranges::all_of(steps, [](const Step& step) {
    return step.kind == Step::Kind::kLiteral ||
           (step.kind == Step::Kind::kRun && step.min == step.max && step.max <= kLongestPlainRun);
  });
}

Expected<StepPlan> build_step_plan(const Node& root, const Syntax& syntax, StepBudget budget) {
  if (root.height > kTallestOptimisedTree) return Refusal{"the pattern is nested too deeply"};
  if (has_any(root, {Node::Kind::kBackreference, Node::Kind::kConditional}))
    return Refusal{"the pattern refers to a group"};
  if (captures_in_lookaround(root)) return Refusal{"a lookaround has a group"};
  // No other fast engine finds thousands of groups, so each earns its steps.
  const std::size_t most = (budget == StepBudget::kUsual ? kMostSteps : kMostStepsOfLargeBudget) +
                           kStepsPerGroup * groups_within(root).second;
  if (count_steps(root, most) > most) return Refusal{"the pattern has too many steps"};
  StepPlan plan{.steps = StepBuilder(syntax).build(root)};
  plan.looks_plainly = looks_plainly(plan.steps);
  analyse_steps(plan, first_set(root, syntax.classes), syntax);
  if (root.nullable()) plan.overlap = Overlap::kPossible;
  return plan;
}

}  // namespace harrow::regex
