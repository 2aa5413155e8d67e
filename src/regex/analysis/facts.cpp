#include "regex/analysis/facts.hpp"

#include <algorithm>
#include <utility>

#include "regex/analysis/long_repeats.hpp"

namespace harrow::regex {
namespace {

using Kind = Node::Kind;

Node trim_sequence(std::vector<Node> items, Side side) {
  if (side == Side::kFront) std::ranges::reverse(items);
  while (is_optional(items.back())) items.pop_back();
  items.back() = trim_for_presence(std::move(items.back()), side);
  if (side == Side::kFront) std::ranges::reverse(items);
  return make_sequence(std::move(items));
}

RowEnds ends_of(const Node& node) {
  if (node.kind == Kind::kAssertion) {
    return {node.assertion == Assertion::kTextStart,
            node.assertion == Assertion::kTextEnd || node.assertion == Assertion::kLastLineEnd};
  }
  if (node.kind == Kind::kLookaround || (node.kind == Kind::kRepeat && node.min == 0)) return {};
  const bool is_choice = node.kind == Kind::kAlternation || node.kind == Kind::kConditional;
  RowEnds ends;
  for (const Node& child : node.children) {
    const RowEnds own = ends_of(child);
    if (own.any() != is_choice) return own;
    ends = {ends.start || own.start, ends.end || own.end};
  }
  return ends;
}

}  // namespace

Facts facts_of(const Node& root, const ClassTable& classes) {
  return {.anchored = is_anchored(root),
          .ends = ends_of(root),
          .nullable = root.nullable(),
          .has_empty_loop = has_empty_loop(root),
          .prefers_non_empty = prefers_non_empty(root),
          .has_long_count = has_long_count(root),
          .has_count_without_jumps = has_count_without_jumps(root, classes),
          .has_subroutines = has_any(root, {Kind::kLookaround, Kind::kAtomic})};
}

bool is_anchored(const Node& node) {
  switch (node.kind) {
    case Kind::kLookaround: return false;
    case Kind::kAssertion: return node.assertion == Assertion::kTextStart;
    case Kind::kConditional:
    case Kind::kAlternation: return std::ranges::all_of(node.children, is_anchored);
    case Kind::kRepeat: return node.min > 0 && is_anchored(node.body());
    default: return std::ranges::any_of(node.children, is_anchored);
  }
}

bool looks_beyond(const Node& node, Side side) {
  const bool is_front = side == Side::kFront;
  if (node.kind == Kind::kAssertion) {
    const bool is_start =
        node.assertion == Assertion::kTextStart || node.assertion == Assertion::kLineStart;
    return node.assertion >= Assertion::kWordBoundary || is_start == is_front;
  }
  const bool is_look = node.kind == Kind::kPeek || node.kind == Kind::kLookaround;
  return (is_look && node.look.is_behind == is_front) ||
         std::ranges::any_of(node.children,
                             [&](const Node& child) { return looks_beyond(child, side); });
}

std::uint32_t widest_look(const Node& node, Side side) {
  const bool counts =
      node.kind == Kind::kLookaround && node.look.is_behind == (side == Side::kFront);
  std::uint32_t widest = counts ? node.body().max_width : 0;
  for (const Node& child : node.children) widest = std::max(widest, widest_look(child, side));
  return widest;
}

CharSet first_set(const Node& node, const ClassTable& classes) {
  if (node.kind == Kind::kClass) return classes[node.index].set();
  CharSet first;
  if (node.max_width == 0) return first;
  for (const Node& child : node.children) {
    first = first | first_set(child, classes);
    if (node.kind == Kind::kSequence && !child.nullable()) break;
  }
  return first;
}

bool consumes_only_ascii(const Node& node, const ClassTable& classes) {
  if (node.kind == Kind::kClass) return classes[node.index].set().is_ascii();
  if (node.kind == Kind::kLookaround) return true;
  return node.kind != Kind::kBackreference &&
         std::ranges::all_of(
             node.children, [&](const Node& child) { return consumes_only_ascii(child, classes); });
}

std::pair<std::uint32_t, std::uint32_t> groups_within(const Node& node) {
  std::pair<std::uint32_t, std::uint32_t> groups;
  if (node.kind == Kind::kGroup) groups = {node.index, node.index + 1};
  for (const Node& child : node.children) {
    const auto [first, end] = groups_within(child);
    if (first == end) continue;
    groups = {groups.first == 0 ? first : std::min(groups.first, first),
              std::max(groups.second, end)};
  }
  return groups;
}

bool reads_back(const Node& lookaround) {
  // Stepping back costs the width, so a wide one runs backwards if none can tell.
  constexpr std::uint32_t kMostStepsBack = 16;
  const Node& body = lookaround.body();
  if (!lookaround.look.is_behind) return false;
  return body.min_width != body.max_width ||
         (body.min_width > kMostStepsBack &&
          !has_any(body, {Kind::kGroup, Kind::kBackreference, Kind::kConditional}));
}

Node with_only_groups(const Node& node, const std::vector<bool>& is_kept) {
  std::vector<Node> children;
  children.reserve(node.children.size());
  for (const Node& child : node.children) children.push_back(with_only_groups(child, is_kept));
  if (node.kind == Kind::kGroup && (node.index >= is_kept.size() || !is_kept[node.index]))
    return std::move(children[0]);
  return with_children(node, std::move(children));
}

Node trim_for_presence(Node node, Side side) {
  if (is_optional(node)) return {};
  switch (node.kind) {
    case Kind::kSequence: return trim_sequence(std::move(node.children), side);
    case Kind::kAlternation:
      for (Node& arm : node.children) arm = trim_for_presence(std::move(arm), side);
      return make_alternation(std::move(node.children));
    case Kind::kRepeat:
      if (node.min == 1) return trim_for_presence(std::move(node.children[0]), side);
      return make_repeat(std::move(node.children[0]), node.min, node.min, Greed::kGreedy,
                         node.empty_iteration);
    default: return node;
  }
}

}  // namespace harrow::regex
