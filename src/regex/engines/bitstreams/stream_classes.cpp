// Which classes the bit streams need for a pattern, or why they cannot run it.
#include <algorithm>
#include <utility>

#include "regex/engines/bitstreams/stream_program.hpp"

namespace harrow::regex {
namespace {

auto find_class(const std::vector<const CharClass*>& classes, const CharClass& set) {
  return std::ranges::find_if(classes,
                              [&](const CharClass* known) { return known->set() == set.set(); });
}

/// Streams go forwards only a byte at a time, so each character in a lookbehind must have a known
/// length. The very first need not, as only its last byte is looked at.
bool is_a_few_shifts(const Steps& steps, const Syntax& syntax, bool is_first) {
  constexpr std::uint32_t kLongestRun = 32;
  return std::ranges::all_of(steps, [&](const Step& step) {
    const bool comes_first = std::exchange(is_first, false);
    if (step.kind == Step::Kind::kRun) {
      return syntax.classes[step.set].set().is_ascii() ? step.max <= kLongestRun
                                                       : comes_first && step.max == 1;
    }
    return step.kind != Step::Kind::kLoop && std::ranges::all_of(step.arms, [&](const Arm& arm) {
             return is_a_few_shifts(arm.steps, syntax, comes_first);
           });
  });
}

struct ClassCollector {
  void add(const CharClass& set) {
    if (find_class(found.classes, set) == found.classes.end()) found.classes.push_back(&set);
  }

  void add(const Steps& steps) {
    for (const Step& step : steps) {
      for (const ClassId character : step.characters) add(syntax.classes[character]);
      for (const Arm& arm : step.arms) add(arm.steps);
      add(step.body);
      has_atomic_group |= step.kind == Step::Kind::kAtomic;
      if (step.kind == Step::Kind::kLookaround && step.look.is_behind) {
        has_hard_lookbehind |= !is_a_few_shifts(step.body, syntax, true);
      } else if (step.kind == Step::Kind::kPeek || step.kind == Step::Kind::kRun) {
        add(syntax.classes[step.set]);
      } else if (step.kind == Step::Kind::kAssertion) {
        for (const CharClass* set : classes_of(step.assertion, syntax.semantics)) add(*set);
      }
    }
  }

  const Syntax& syntax;
  StreamClasses found;
  bool has_atomic_group = false;
  bool has_hard_lookbehind = false;
};

}  // namespace

std::vector<const CharClass*> classes_of(Assertion assertion, const Semantics& semantics) {
  static const CharClass line_feed(CharSet::of('\n'));
  static const CharClass other_breaks(line_break_set(Newlines::kExtended) - line_feed.set());
  if (const CharClass* word = semantics.word_of(assertion)) return {word};
  if ((neighbour_parts(assertion) & kLineBreak) == 0) return {};
  if (semantics.newlines == Newlines::kLineFeed) return {&line_feed};
  return {&line_feed, &other_breaks};
}

Register StreamClasses::register_of(const CharClass& set) const {
  return kFirstClass + (find_class(classes, set) - classes.begin());
}

Expected<StreamClasses> collect_stream_classes(const StepPlan& plan, const Syntax& syntax) {
  ClassCollector collector{.syntax = syntax};
  collector.add(plan.steps);
  if (syntax.semantics.marks != nullptr) collector.add(*syntax.semantics.marks);
  if (collector.has_atomic_group) return Refusal{"the pattern has an atomic group"};
  if (collector.has_hard_lookbehind)
    return Refusal{"a lookbehind has no short bound on its length in bytes"};
  if (collector.found.classes.size() > kMostStreamClasses) {
    return Refusal{"the pattern has too many distinct classes"};
  }
  return std::move(collector.found);
}

}  // namespace harrow::regex
