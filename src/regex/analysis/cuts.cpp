// If no path of the pattern reads one byte directly after another, then no match spans a place
// where the text has those two, and a search that starts there finds what one from the row's start
// would. The pairs that can be read are collected as for Glushkov's automaton: the last bytes of
// each item with the first bytes of those that can follow it.
#include "regex/analysis/cuts.hpp"

#include <bit>

#include "regex/analysis/facts.hpp"

namespace harrow::regex {
namespace {

using Kind = Node::Kind;

constexpr std::uint64_t kLongestCharacter = 4;
/// `$` asks whether a CR and an LF end the row, and a margin may end inside a character.
constexpr std::uint64_t kLeastMargin = 4 * kLongestCharacter;
constexpr std::uint64_t kFarthestLook = 512;

/// How many bytes from the path its lookarounds can read.
std::uint64_t reach_of(const Node& node) {
  std::uint64_t reach = 0;
  for (const Node& child : node.children) reach = std::max(reach, reach_of(child));
  return reach + (node.kind == Kind::kLookaround ? kLongestCharacter * node.body().max_width : 0);
}

bool asserts_behind(const Node& node) {
  if (node.look.is_behind) return has_any(node, {Kind::kAssertion});
  return std::ranges::any_of(node.children, asserts_behind);
}

struct Ends {
  FirstBytes first;
  FirstBytes last;
};

class PairCollector {
 public:
  /// A mark's meaning can depend on what is far before it, so with `sees_marks` only ASCII comes
  /// before a cut.
  PairCollector(const ClassTable& classes, bool sees_marks) : classes_(classes) {
    if (sees_marks) plan_.followers.back() = FirstBytes::all();
  }

  Expected<CutPlan> collect(const Node& root) && {
    visit(root);
    if (looks_far_behind_) return Refusal{"a lookbehind has no short bound"};
    plan_.margin += kLeastMargin;
    return plan_;
  }

 private:
  void allow(const FirstBytes& before, const FirstBytes& after) {
    const auto add = [&](unsigned byte) { plan_.followers[byte] = plan_.followers[byte] | after; };
    for (unsigned word = 0; word < 2; ++word) {
      for (std::uint64_t bits = before.ascii[word]; bits != 0; bits &= bits - 1)
        add(64 * word + std::countr_zero(bits));
    }
    if (before.non_ascii) add(128);
  }

  Ends visit(const Node& node) {
    if (node.kind == Kind::kLookaround) return visit_look(node);
    if (node.kind == Kind::kClass) {
      const FirstBytes bytes = FirstBytes::of(classes_[node.index]);
      return {bytes, bytes};
    }
    Ends ends;
    bool may_be_first = true;
    for (const Node& child : node.children) {
      const Ends own = visit(child);
      if (may_be_first) ends.first = ends.first | own.first;
      if (node.kind == Kind::kSequence) {
        allow(ends.last, own.first);
        if (!child.nullable()) ends.last = {};
        may_be_first = may_be_first && child.nullable();
      }
      ends.last = ends.last | own.last;
    }
    if (node.kind == Kind::kRepeat && node.max > 1) allow(ends.last, ends.first);
    return ends;
  }

  /// A short look sees into the margin. A long lookahead is a path that branches off.
  Ends visit_look(const Node& look) {
    if (const std::uint64_t reach = reach_of(look); reach <= kFarthestLook) {
      plan_.margin = std::max<std::uint32_t>(plan_.margin, reach);
      return {};
    }
    looks_far_behind_ |= look.look.is_behind;
    return {visit(look.body()).first, {}};
  }

  const ClassTable& classes_;
  CutPlan plan_;
  bool looks_far_behind_ = false;
};

}  // namespace

Expected<CutPlan> build_cut_plan(const Node& root, const Syntax& syntax) {
  if (root.height > kTallestOptimisedTree) return Refusal{"the pattern is nested too deeply"};
  if (has_any(root, {Kind::kBackreference, Kind::kConditional}))
    return Refusal{"the pattern refers to a group, and its budget of steps is for a whole row"};
  const bool sees_marks = syntax.semantics.marks != nullptr;
  if (sees_marks && asserts_behind(root))
    return Refusal{"a word boundary in a lookbehind may depend on text far before it"};
  return PairCollector(syntax.classes, sees_marks).collect(root);
}

}  // namespace harrow::regex
