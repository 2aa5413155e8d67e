// Turns a list of words into a trie. Two arms that begin with disjoint classes never match at the
// same place, so their order does not matter. Within a stretch of arms whose first classes are all
// equal or disjoint, those with an equal one can therefore be brought together and share it.
#include "regex/syntax/merge_arms.hpp"

#include <algorithm>
#include <iterator>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace harrow::regex {
namespace {

/// Sharing nests the tree, and later passes recurse over it.
constexpr int kDeepestSharing = 16;
/// Bounds the cost of testing a new first class against those seen.
constexpr std::size_t kMostRangesInStretch = 1024;

Node merge(std::vector<Node> arms, ClassTable& classes, int depth);

std::span<Node> items_of(Node& arm) {
  return arm.kind == Node::Kind::kSequence ? std::span(arm.children) : std::span(&arm, 1);
}

bool has_class_at(Node& arm, std::size_t at) {
  const std::span<Node> items = items_of(arm);
  return at < items.size() && items[at].kind == Node::Kind::kClass;
}

/// Requires that the arms begin with the same class.
Node share_beginning(std::vector<Node> arms, ClassTable& classes, int depth) {
  if (arms.size() == 1) return std::move(arms.front());
  std::vector<Node> shared;
  const auto agrees = [&](Node& arm) {
    const std::size_t at = shared.size();
    return has_class_at(arm, at) && items_of(arm)[at].index == items_of(arms[0])[at].index;
  };
  while (std::ranges::all_of(arms, agrees)) shared.push_back(items_of(arms[0])[shared.size()]);
  for (Node& arm : arms) {
    std::vector<Node> rest;
    std::ranges::move(items_of(arm).subspan(shared.size()), std::back_inserter(rest));
    arm = make_sequence(std::move(rest));
  }
  shared.push_back(merge(std::move(arms), classes, depth + 1));
  return make_sequence(std::move(shared));
}

std::vector<Node> share_beginnings(std::vector<Node> arms, ClassTable& classes, int depth) {
  std::vector<Node> merged;
  std::vector<std::vector<Node>> families;
  std::unordered_map<ClassId, std::size_t> family_of;
  CharSet seen;
  const auto close_stretch = [&] {
    for (auto& family : std::exchange(families, {})) {
      merged.push_back(share_beginning(std::move(family), classes, depth));
    }
    family_of = {};
    seen = {};
  };
  for (Node& arm : arms) {
    if (!has_class_at(arm, 0)) {
      close_stretch();
      merged.push_back(std::move(arm));
      continue;
    }
    const ClassId first = items_of(arm)[0].index;
    if (!family_of.contains(first)) {
      if (seen.ranges().size() > kMostRangesInStretch || seen.intersects(classes[first].set())) {
        close_stretch();
      }
      seen = seen | classes[first].set();
      family_of[first] = families.size();
      families.emplace_back();
    }
    families[family_of[first]].push_back(std::move(arm));
  }
  close_stretch();
  return merged;
}

/// By halves, which is a merge sort of their ranges.
CharSet union_of(std::span<const ClassId> ids, const ClassTable& classes) {
  if (ids.size() == 1) return classes[ids[0]].set();
  return union_of(ids.first(ids.size() / 2), classes) |
         union_of(ids.subspan(ids.size() / 2), classes);
}

std::vector<Node> unite_classes(std::vector<Node> arms, ClassTable& classes) {
  std::vector<Node> united;
  for (auto arm = arms.begin(); arm != arms.end();) {
    if (arm->kind != Node::Kind::kClass) {
      united.push_back(std::move(*arm++));
      continue;
    }
    std::vector<ClassId> ids;
    std::unordered_set<ClassId> seen;
    for (; arm != arms.end() && arm->kind == Node::Kind::kClass; ++arm) {
      if (seen.insert(arm->index).second) ids.push_back(arm->index);
    }
    united.push_back(make_class(ids.size() == 1 ? ids[0] : classes.intern(union_of(ids, classes))));
  }
  return united;
}

Node merge(std::vector<Node> arms, ClassTable& classes, int depth) {
  if (arms.size() == 1) return std::move(arms.front());
  const auto is_low = [](const Node& arm) { return arm.height < kTallestOptimisedTree; };
  if (depth < kDeepestSharing && std::ranges::all_of(arms, is_low))
    arms = share_beginnings(std::move(arms), classes, depth);
  return make_alternation(unite_classes(std::move(arms), classes));
}

}  // namespace

Node merge_arms(std::vector<Node> arms, ClassTable& classes) {
  return merge(std::move(arms), classes, 0);
}

}  // namespace harrow::regex
