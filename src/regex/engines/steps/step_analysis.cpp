// Works backwards through the steps, carrying what is known of the text from which the rest of the
// pattern can match. Guards are cheap tests of that; a run is possessive if giving a character back
// would put one of its own class where the rest cannot have it.
#include "regex/engines/steps/step_analysis.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>

namespace harrow::regex {
namespace {

using Kind = Step::Kind;

struct Rest {
  CharSet first;
  bool at_end = false;
  bool always_matches = false;
  std::string prefix;
  /// The word class, if the rest can only match at a boundary of it.
  const CharClass* boundary_of = nullptr;
};

Rest anything() { return {.first = CharSet::everything(), .at_end = true, .always_matches = true}; }

Rest either(const Rest& a, const Rest& b) {
  const auto common_end = std::ranges::mismatch(a.prefix, b.prefix).in1;
  return {.first = a.first | b.first,
          .at_end = a.at_end || b.at_end,
          .always_matches = a.always_matches || b.always_matches,
          .prefix = std::string(a.prefix.begin(), common_end),
          .boundary_of = a.boundary_of == b.boundary_of ? a.boundary_of : nullptr};
}

/// The word class, if the step is a word boundary.
const CharClass* boundary_class(const Step& step, const Syntax& syntax) {
  const bool is_boundary =
      step.assertion == Assertion::kWordBoundary || step.assertion == Assertion::kAsciiWordBoundary;
  return is_boundary ? syntax.semantics.word_of(step.assertion) : nullptr;
}

FirstSet first_set_of(const Rest& rest) {
  const CharClass ascii(rest.first & CharSet::between(0, 0x7F));
  FirstSet guard{.bytes = {ascii.ascii(), !rest.first.is_ascii()}, .at_end = rest.at_end};
  std::memcpy(&guard.prefix, rest.prefix.data(), rest.prefix.size());
  std::memset(&guard.prefix_mask, 0xFF, rest.prefix.size());
  return guard;
}

class Analyser {
 public:
  explicit Analyser(const Syntax& syntax) : syntax_(syntax) {}

  std::uint32_t choice_count() const { return choice_count_; }

  Rest annotate(Steps& steps, Rest rest) {
    for (Step& step : steps | std::views::reverse) {
      switch (step.kind) {
        case Kind::kLiteral:
          rest = {.first = syntax_.classes[step.characters[0]].set(),
                  .prefix = (step.bytes + rest.prefix).substr(0, sizeof(FirstSet::prefix))};
          break;
        case Kind::kRun: rest = annotate_run(step, rest); break;
        case Kind::kAssertion: pass_assertion(step, rest); break;
        case Kind::kBranch:
        case Kind::kLoop: rest = annotate_arms(step, rest); break;
        case Kind::kPeek: pass_peek(step, rest); break;
        case Kind::kLookaround:
          annotate(step.body, anything());
          rest.always_matches = false;
          break;
        case Kind::kAtomic: rest = annotate_atomic(step, rest); break;
        case Kind::kSave: break;
      }
    }
    return rest;
  }

 private:
  void pass_assertion(const Step& step, Rest& rest) const {
    const Assertion assertion = step.assertion;
    rest.always_matches = false;
    if (const CharClass* word = boundary_class(step, syntax_)) rest.boundary_of = word;
    if (assertion == Assertion::kTextEnd) rest.first = {};
    if (assertion == Assertion::kLastLineEnd || assertion == Assertion::kLineEnd) {
      rest.first = rest.first & line_break_set(syntax_.semantics.newlines);
    }
  }

  void pass_peek(const Step& step, Rest& rest) const {
    rest.always_matches = false;
    if (step.look.is_behind) return;
    const CharSet& set = syntax_.classes[step.set].set();
    rest.first = rest.first & (step.look.is_negated ? ~set : set);
    rest.at_end = rest.at_end && step.look.is_negated;
  }

  /// The path through it does not depend on what follows.
  Rest annotate_atomic(Step& step, const Rest& rest) {
    Rest own = annotate(step.arms[0].steps, anything());
    own.always_matches = own.always_matches && rest.always_matches;
    return own;
  }

  Rest annotate_run(Step& run, const Rest& rest) {
    const CharClass& set = syntax_.classes[run.set];
    const bool ends_word =
        run.min > 0 && rest.boundary_of != nullptr && rest.boundary_of->set().contains(set.set());
    run.possessive = run.min == run.max || ends_word || !set.set().intersects(rest.first) ||
                     (run.greed == Greed::kGreedy && rest.always_matches);
    run.exit = choice_count_++;
    run.follow = first_set_of(rest);
    const FirstBytes outside{{~set.ascii()[0], ~set.ascii()[1]}, !set.has_all_non_ascii()};
    run.ascii_outside = StopBytes::of({outside.ascii, false});
    run.outside_or_non_ascii = StopBytes::of({outside.ascii, true});
    run.outside_or_follow = StopBytes::of(outside | run.follow.stops());
    run.follow_stops = StopBytes::of(run.follow.bytes);
    const Rest one{.first = set.set()};
    return run.min > 0 ? one : either(one, rest);
  }

  Rest annotate_arms(Step& step, const Rest& rest) {
    step.follow = first_set_of(rest);
    Rest later;
    for (Arm& arm : step.arms | std::views::reverse) {
      const bool loops = step.kind == Kind::kLoop && &arm == &step.arms[step.body_index()];
      const Rest own = annotate(arm.steps, loops ? either({.first = arm.first}, rest) : rest);
      arm.entry = choice_count_++;
      arm.guard = first_set_of(own);
      arm.later_arms = first_set_of(later);
      later = &arm == &step.arms.back() ? own : either(own, later);
    }
    return later;
  }

  const Syntax& syntax_;
  std::uint32_t choice_count_ = 0;
};

/// Whether a member of `set` can be consumed when something already has been. `started` tells
/// whether that can be so before the steps, and is updated to after them.
bool consumes_later(std::span<const Step> steps, const CharSet& set, const Syntax& syntax,
                    bool& started) {
  const auto consumes = [&](ClassId id, bool repeats) {
    return (std::exchange(started, true) || repeats) && syntax.classes[id].set().intersects(set);
  };
  for (const Step& step : steps) {
    for (const ClassId character : step.characters) {
      if (consumes(character, false)) return true;
    }
    if (step.kind == Kind::kRun && consumes(step.set, step.max > 1)) return true;
    const bool started_before = started || step.kind == Kind::kLoop;
    for (const Arm& arm : step.arms) {
      bool in_arm = started_before;
      if (consumes_later(arm.steps, set, syntax, in_arm)) return true;
      started |= in_arm;
    }
  }
  return false;
}

bool has_loop(const Steps& steps) {
  return std::ranges::any_of(steps, [](const Step& step) {
    return step.kind == Kind::kLoop || std::ranges::any_of(step.arms, has_loop, &Arm::steps);
  });
}

void find_overlap(StepPlan& plan, const CharSet& first, const Syntax& syntax) {
  bool started = false;
  if (!consumes_later(plan.steps, first, syntax, started)) {
    plan.overlap = Overlap::kNever;
    return;
  }
  const auto run = std::ranges::find_if(plan.steps, [&](const Step& step) {
    const CharClass* word = boundary_class(step, syntax);
    return step.kind != Kind::kSave && (word == nullptr || !word->set().contains(first));
  });
  started = true;
  if (run != plan.steps.end() && run->kind == Kind::kRun && run->possessive && run->min > 0 &&
      run->max == kUnbounded &&
      !consumes_later({run + 1, plan.steps.end()}, first, syntax, started)) {
    plan.overlap = Overlap::kInFirstRun;
    plan.first_run = run->set;
    plan.is_one_run = run->min == 1 && std::ranges::all_of(plan.steps, [&](const Step& step) {
                        const CharClass* word = boundary_class(step, syntax);
                        return &step == &*run || (word != nullptr && word->set() == first);
                      });
  }
}

}  // namespace

void analyse_steps(StepPlan& plan, const CharSet& first, const Syntax& syntax) {
  Analyser analyser(syntax);
  const Rest whole = analyser.annotate(plan.steps, anything());
  plan.choice_count = analyser.choice_count();
  plan.has_loop = has_loop(plan.steps);
  plan.start = first_set_of(whole);
  plan.start_stops = StopBytes::of(plan.start.stops());
  find_overlap(plan, first, syntax);
}

}  // namespace harrow::regex
