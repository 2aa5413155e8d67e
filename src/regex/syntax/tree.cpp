#include "regex/syntax/tree.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "harrow/regex/error.hpp"

namespace harrow::regex {
namespace {

/// Each group round a node may copy or read its children again. Longer lists are left as they are,
/// or a thousand groups round a million children would take a billion steps.
constexpr std::size_t kMostChildrenRevisited = 256;

std::uint32_t saturate(std::uint64_t value) {
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(value, kUnbounded));
}

std::uint32_t sum(std::uint32_t a, std::uint32_t b) { return saturate(std::uint64_t{a} + b); }

std::uint32_t product(std::uint32_t a, std::uint32_t b) { return saturate(std::uint64_t{a} * b); }

/// A node whose children are `items`, with the short ones of its own kind spliced in.
Node flatten(Node::Kind kind, std::vector<Node> items) {
  Node node{.kind = kind};
  node.children.reserve(items.size());
  for (Node& item : items) {
    if (item.kind == kind && item.children.size() <= kMostChildrenRevisited) {
      std::ranges::move(item.children, std::back_inserter(node.children));
    } else {
      node.children.push_back(std::move(item));
    }
  }
  for (const Node& child : node.children) {
    node.expanded_size = sum(node.expanded_size, child.expanded_size);
    node.height = std::max(node.height, child.height + 1);
  }
  return node;
}

Node wrap(Node::Kind kind, Node body) {
  Node node{.kind = kind,
            .min_width = body.min_width,
            .max_width = body.max_width,
            .expanded_size = sum(body.expanded_size, 2),
            .height = body.height + 1};
  node.children.push_back(std::move(body));
  return node;
}

/// It says no once it has read `budget` nodes.
bool has_one_path_within(const Node& node, std::size_t& budget) {
  if (node.kind == Node::Kind::kAtomic || node.kind == Node::Kind::kLookaround) return true;
  if (node.kind == Node::Kind::kAlternation || node.min != node.max) return false;
  if (node.children.size() > budget) return false;
  budget -= node.children.size();
  return std::ranges::all_of(node.children,
                             [&](const Node& child) { return has_one_path_within(child, budget); });
}

/// Whether `(?:c{a,b}){min,max}` tries the same lengths, in the same order, as one longer run.
bool folds_into_one_run(const Node& body, std::uint32_t min, std::uint32_t max, Greed greed) {
  constexpr std::uint64_t kLongestFoldedRun = 100'000;
  if (body.kind != Node::Kind::kRepeat || body.body().kind != Node::Kind::kClass) return false;
  const bool is_greedy = body.greed == Greed::kGreedy && (greed == Greed::kGreedy || min == max);
  const bool leaves_no_gap = min == max || body.min <= 1;
  const std::uint64_t inner = body.max == kUnbounded ? std::max(body.min, 1U) : body.max;
  return is_greedy && leaves_no_gap && max > 1 && inner * max <= kLongestFoldedRun;
}

}  // namespace

Node make_class(ClassId id) {
  return {.kind = Node::Kind::kClass, .index = id, .min_width = 1, .max_width = 1};
}

Node make_assertion(Assertion assertion) {
  return {.kind = Node::Kind::kAssertion, .assertion = assertion};
}

Node make_group(std::uint32_t number, Node body) {
  Node node = wrap(Node::Kind::kGroup, std::move(body));
  node.index = number;
  return node;
}

Node make_sequence(std::vector<Node> items) {
  if (items.size() == 1) return std::move(items.front());
  Node node = flatten(Node::Kind::kSequence, std::move(items));
  if (node.children.size() == 1) return std::move(node.children.front());
  for (const Node& child : node.children) {
    node.min_width = sum(node.min_width, child.min_width);
    node.max_width = sum(node.max_width, child.max_width);
  }
  return node;
}

Node make_alternation(std::vector<Node> arms) {
  Node node = flatten(Node::Kind::kAlternation, std::move(arms));
  if (node.children.size() == 1) return std::move(node.children.front());
  node.min_width = kUnbounded;
  for (const Node& arm : node.children) {
    node.min_width = std::min(node.min_width, arm.min_width);
    node.max_width = std::max(node.max_width, arm.max_width);
  }
  return node;
}

Node make_repeat_as_written(Node body, std::uint32_t min, std::uint32_t max, Greed greed,
                            EmptyIteration empty_iteration) {
  if (max == 0) return {};
  if (min == 1 && max == 1) return body;
  Node node = wrap(Node::Kind::kRepeat, std::move(body));
  node.min = min;
  node.max = max;
  node.greed = greed;
  const bool rule_matters =
      empty_iteration == EmptyIteration::kEndsAll ? min > 0 && max > 1 : max - min > 1;
  if (node.nullable() && rule_matters) node.empty_iteration = empty_iteration;
  node.min_width = product(node.min_width, min);
  node.max_width = product(node.max_width, max);
  const std::uint32_t copies = max == kUnbounded ? std::max(min, 1U) : max;
  node.expanded_size = product(sum(node.body().expanded_size, min == max ? 0 : 1), copies);
  return node;
}

Node make_repeat(Node body, std::uint32_t min, std::uint32_t max, Greed greed,
                 EmptyIteration empty_iteration) {
  if (body.is_empty()) return {};
  if (folds_into_one_run(body, min, max, greed)) {
    return make_repeat(body.body(), body.min * min, product(body.max, max), Greed::kGreedy);
  }
  return make_repeat_as_written(std::move(body), min, max, min == max ? Greed::kGreedy : greed,
                                empty_iteration);
}

Node make_lookaround(Node body, Look look) {
  if (body.kind == Node::Kind::kClass) {
    return {.kind = Node::Kind::kPeek, .look = look, .index = body.index};
  }
  Node node = wrap(Node::Kind::kLookaround, std::move(body));
  node.look = look;
  node.min_width = node.max_width = 0;
  return node;
}

bool has_one_path(const Node& node) {
  std::size_t budget = kMostChildrenRevisited;
  return has_one_path_within(node, budget);
}

Node make_possessive(const Node& body, std::uint32_t min, std::uint32_t max) {
  Node shorter =
      make_sequence({make_repeat(body, min, max == kUnbounded ? max : max - 1, Greed::kGreedy),
                     make_lookaround(body, {.is_negated = true})});
  if (max == kUnbounded) return shorter;
  return make_alternation({make_repeat(body, max, max, Greed::kGreedy), std::move(shorter)});
}

Node make_atomic(Node body) {
  if (has_one_path(body)) return body;
  return wrap(Node::Kind::kAtomic, std::move(body));
}

Node make_forward_atomic(Node body) {
  const bool is_run = body.kind == Node::Kind::kRepeat && body.min < body.max &&
                      body.greed == Greed::kGreedy && body.body().kind == Node::Kind::kClass;
  return is_run ? make_possessive(body.body(), body.min, body.max) : make_atomic(std::move(body));
}

Node make_backreference(std::uint32_t group, Folding folding) {
  return {.kind = Node::Kind::kBackreference,
          .folding = folding,
          .index = group,
          .max_width = kUnbounded};
}

Node make_conditional(std::uint32_t group, Node if_set, Node if_unset) {
  Node node = wrap(Node::Kind::kConditional, std::move(if_set));
  node.index = group;
  node.min_width = std::min(node.min_width, if_unset.min_width);
  node.max_width = std::max(node.max_width, if_unset.max_width);
  node.expanded_size = sum(node.expanded_size, if_unset.expanded_size);
  node.height = std::max(node.height, if_unset.height + 1);
  node.children.push_back(std::move(if_unset));
  return node;
}

Node with_children(const Node& node, std::vector<Node> children) {
  switch (node.kind) {
    case Node::Kind::kGroup: return make_group(node.index, std::move(children[0]));
    case Node::Kind::kLookaround: return make_lookaround(std::move(children[0]), node.look);
    case Node::Kind::kAtomic: return make_atomic(std::move(children[0]));
    case Node::Kind::kConditional:
      return make_conditional(node.index, std::move(children[0]), std::move(children[1]));
    case Node::Kind::kSequence: return make_sequence(std::move(children));
    case Node::Kind::kAlternation: return make_alternation(std::move(children));
    case Node::Kind::kRepeat:
      return make_repeat(std::move(children[0]), node.min, node.max, node.greed,
                         node.empty_iteration);
    default: return node;
  }
}

bool is_optional(const Node& node) {
  if (!node.nullable()) return false;
  if (node.kind == Node::Kind::kAlternation) return std::ranges::any_of(node.children, is_optional);
  if (node.kind == Node::Kind::kRepeat && node.min == 0) return true;
  return (node.kind == Node::Kind::kSequence || node.kind == Node::Kind::kRepeat ||
          node.kind == Node::Kind::kGroup) &&
         std::ranges::all_of(node.children, is_optional);
}

bool has_empty_loop(const Node& node) {
  return node.is_empty_loop() || std::ranges::any_of(node.children, [](const Node& child) {
           return has_empty_loop(child);
         });
}

bool has_empty_loop(const Node& node, EmptyIteration rule) {
  return (node.is_empty_loop() && node.empty_iteration == rule) ||
         std::ranges::any_of(node.children,
                             [&](const Node& child) { return has_empty_loop(child, rule); });
}

bool prefers_non_empty(const Node& node) {
  if (!node.nullable() || node.max_width == 0) return true;
  if (node.kind == Node::Kind::kRepeat && node.greed == Greed::kLazy) return false;
  if (node.kind == Node::Kind::kAlternation) {
    const auto first_nullable = std::ranges::find_if(node.children, &Node::nullable);
    const auto can_consume = [](const Node& arm) { return arm.max_width > 0; };
    if (std::any_of(first_nullable + 1, node.children.end(), can_consume)) return false;
  }
  return std::ranges::all_of(node.children, prefers_non_empty);
}

bool has_any(const Node& node, std::initializer_list<Node::Kind> kinds) {
  return std::ranges::count(kinds, node.kind) > 0 ||
         std::ranges::any_of(node.children,
                             [&](const Node& child) { return has_any(child, kinds); });
}

void check_exact(const Syntax& syntax, std::uint32_t group) {
  if (group >= syntax.is_inexact.size() || !syntax.is_inexact[group]) return;
  throw Error("group " + std::to_string(group) + " is not supported: in the " +
              name_of(syntax.dialect) +
              " dialect it can keep text from an attempt that failed. Move it out of the repeat, "
              "lookaround or atomic group, or do not ask for it");
}

}  // namespace harrow::regex
