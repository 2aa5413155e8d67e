// `x{3,5000}` is rewritten as `((x)+)`, whose two new groups mark where the counter starts, goes up
// and ends. A lookaround becomes an empty mark. If it has a count that the backtracker cannot jump,
// its body gets an automaton of its own, mirrored for a lookbehind.
#include "regex/engines/counters/counter_plan.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "regex/analysis/facts.hpp"
#include "regex/analysis/long_repeats.hpp"
#include "regex/engines/counters/counter_states.hpp"

namespace harrow::regex {
namespace {

using Kind = CounterState::Kind;

/// Every state is visited at every character, so more must be a small share of the written-out
/// ones.
constexpr std::size_t kFewStates = 4000;
constexpr std::size_t kLeastSaving = 16;

std::uint32_t count_of(const Node& node) {
  if (node.kind != Node::Kind::kRepeat) return 0;
  return node.max == kUnbounded ? node.min : node.max;
}

/// Outside its lookarounds, which have counters of their own.
std::uint32_t largest_count(const Node& node) {
  if (node.kind == Node::Kind::kLookaround) return 0;
  std::uint32_t largest = count_of(node);
  for (const Node& child : node.children) largest = std::max(largest, largest_count(child));
  return largest;
}

bool gives_back_only_iterations(const Node& repeat) {
  return repeat.min < repeat.max && repeat.greed == Greed::kGreedy && !repeat.body().nullable() &&
         has_one_path(repeat.body());
}

struct Setting {
  bool reads_back = false;
  bool may_count = true;
  bool is_in_empty_loop = false;
};

class CounterBuilder {
 public:
  CounterBuilder(const Node& root, const Syntax& syntax)
      : root_(root),
        classes_(syntax.classes),
        counts_short_repeats_(!has_long_count(root)),
        most_states_(std::max(kFewStates, root.expanded_size / kLeastSaving)),
        marks_(syntax) {
    plan_.main = build_part(root, false);
  }

  Expected<CounterPlan> finish() && {
    if (is_too_large_) return Refusal{"the pattern is too large, even with its counts left out"};
    if (!has_counter_) return Refusal{"the pattern has no repeat that it can count"};
    plan_.saving = root_.expanded_size / plan_.states.size();
    build_backtracker();
    return std::move(plan_);
  }

 private:
  CounterPart build_part(const Node& node, bool reads_back) {
    const Node tree = rewrite(node, {.reads_back = reads_back});
    is_too_large_ = is_too_large_ || tree.expanded_size > most_states_;
    if (is_too_large_) return {};
    const CounterPart part = marks_.build(tree, plan_.states);
    is_too_large_ = plan_.states.size() > most_states_;
    plan_.widest_part = std::max(plan_.widest_part, part.size);
    plan_.bit_words = std::max(plan_.bit_words, part.bit_words);
    return part;
  }

  bool is_count(const Node& node) const {
    return count_of(node) > 1 && (counts_short_repeats_ || is_long_repeat(node));
  }
  bool has_count(const Node& node) const {
    return node.kind != Node::Kind::kLookaround &&
           (is_count(node) || std::ranges::any_of(node.children, [&](const Node& child) {
              return has_count(child);
            }));
  }
  bool is_counted(const Node& node, Setting setting) const {
    return setting.may_count && is_count(node) && count_of(node) == largest_count(node);
  }

  Node rewrite(const Node& node, Setting setting) {
    if (is_too_large_) return {};
    if (node.kind == Node::Kind::kLookaround) return mark_look(node);
    if (node.kind == Node::Kind::kAtomic) return mark_atomic(node, setting);
    const bool counts = is_counted(node, setting);
    Setting inner = setting;
    inner.may_count = setting.may_count && !counts;
    if (node.kind == Node::Kind::kRepeat && node.max > 1 && node.body().nullable())
      inner.is_in_empty_loop = true;
    std::vector<Node> children;
    children.reserve(node.children.size());
    for (const Node& child : node.children) children.push_back(rewrite(child, inner));
    if (counts) return count_repeat(node, children[0], setting);
    if (node.kind == Node::Kind::kSequence && setting.reads_back) std::ranges::reverse(children);
    return with_children(node, std::move(children));
  }

  Node mark_look(const Node& node) {
    CounterLook look{.look = node.look};
    if (!node.look.is_negated) std::tie(look.first_group, look.end_group) = groups_within(node);
    const bool counts =
        counts_short_repeats_ ? has_count(node.body()) : has_count_without_jumps(node, classes_);
    if (counts) {
      const bool outer_only_filters = std::exchange(only_filters_, false);
      look.body = build_part(with_only_groups(node.body(), {}), node.look.is_behind);
      look.is_searched = std::exchange(only_filters_, outer_only_filters);
    }
    if (needs_backtracker(look)) {
      // Each is built with the looks that it holds, so nested ones could multiply the size.
      searched_size_ += node.expanded_size;
      is_too_large_ =
          is_too_large_ || searched_size_ > kFewStates + 2 * std::size_t{root_.expanded_size};
      if (is_too_large_) return {};
      searched_.push_back(node);
    }
    plan_.looks.push_back(look);
    const auto index = static_cast<std::uint32_t>(plan_.looks.size() - 1);
    return marks_.round({}, {.kind = Kind::kLook, .index = index});
  }

  Node mark_atomic(const Node& node, Setting setting) {
    const Node& body = node.body();
    if (!setting.reads_back && is_counted(body, setting) && gives_back_only_iterations(body))
      return rewrite(make_possessive(body.body(), body.min, body.max), setting);
    // Its first path depends on a count inside it. As a plain group it has more matches, not fewer.
    // A small part of the pattern is written out instead, for the sake of the other counts.
    if (has_count(body) && setting.may_count &&
        body.expanded_size > root_.expanded_size / kLeastSaving) {
      only_filters_ = true;
      return rewrite(body, setting);
    }
    setting.may_count = false;
    return marks_.round(rewrite(body, setting), {.kind = Kind::kOpen}, {.kind = Kind::kCommit});
  }

  Node count_repeat(const Node& repeat, const Node& body, Setting setting) {
    if (!body.nullable()) return counted_loop(body, repeat.min, repeat.max, repeat.greed);
    Node required = required_iterations(repeat, body, setting);
    if (repeat.max == repeat.min) return required;
    const std::uint32_t more = repeat.max == kUnbounded ? kUnbounded : repeat.max - repeat.min;
    return make_sequence({std::move(required), counted_loop(body, 0, more, repeat.greed)});
  }

  /// An empty iteration ends a loop, but not the required ones.
  Node required_iterations(const Node& repeat, const Node& body, Setting setting) {
    const std::uint32_t count = repeat.min;
    // That makes no difference if it is always possible and always the last choice.
    if (count > 1 && is_optional(repeat.body()) && prefers_non_empty(repeat.body()))
      return counted_loop(body, 0, count, Greed::kGreedy);
    if (count <= 1 || setting.is_in_empty_loop)
      return make_repeat(body, count, count, Greed::kGreedy);
    return counted_loop(body, count, count, Greed::kGreedy, CounterMarks::again());
  }

  Node counted_loop(const Node& body, std::uint32_t min, std::uint32_t max, Greed greed,
                    Node ending = {}) {
    has_counter_ = true;
    Node iteration = make_sequence(
        {marks_.round(body, {.kind = Kind::kIterate, .max = max}), std::move(ending)});
    return marks_.round(make_repeat(std::move(iteration), std::min(min, 1U), kUnbounded, greed),
                        {.kind = Kind::kEnter, .min = min, .max = max}, {.kind = Kind::kLeave});
  }

  static bool needs_backtracker(const CounterLook& look) {
    return look.is_searched || look.first_group != look.end_group;
  }

  /// What the backtracker runs are the arms of one automaton, so that they share its scratch.
  void build_backtracker() {
    searched_.push_back(only_filters_ ? root_ : Node{});
    Nfa& nfa = plan_.backtrack_nfa = build_nfa(make_alternation(std::move(searched_)),
                                               Direction::kForward, classes_, Counting::kInJumps);
    plan_.backtrack_tables = build_backtrack_tables(nfa, classes_);
    Address rest = nfa.start;
    for (CounterLook& look : plan_.looks) {
      if (!needs_backtracker(look)) continue;
      look.entry = nfa.instructions[rest].next;
      rest = nfa.instructions[rest].other;
    }
    if (only_filters_) plan_.verifier = rest;
  }

  const Node& root_;
  const ClassTable& classes_;
  bool counts_short_repeats_;
  std::size_t most_states_;
  bool has_counter_ = false;
  bool is_too_large_ = false;
  CounterMarks marks_;
  bool only_filters_ = false;  // of the part that is being built
  std::vector<Node> searched_;
  std::size_t searched_size_ = 0;
  CounterPlan plan_;
};

}  // namespace

Expected<CounterPlan> build_counter_plan(const Node& root, const Syntax& syntax) {
  if (root.height > kTallestOptimisedTree) return Refusal{"the pattern is nested too deeply"};
  if (has_any(root, {Node::Kind::kBackreference, Node::Kind::kConditional}))
    return Refusal{"the pattern refers to a group"};
  if (has_empty_loop(root, EmptyIteration::kGoesOn) ||
      has_empty_loop(root, EmptyIteration::kEndsAll))
    return Refusal{"a loop's body can match nothing"};
  return CounterBuilder(root, syntax).finish();
}

}  // namespace harrow::regex
