// That holds if characters beyond ASCII are matched only by open runs that take all of them, and no
// such run can stop inside one. It cannot if an ASCII character or an anchor must come next. A
// greedy run may also end the match, since it then keeps all that it can take.
#include "regex/analysis/byte_matching.hpp"

#include <algorithm>
#include <ranges>

namespace harrow::regex {
namespace {

/// What can come next at a place in the pattern, from the best to the worst.
enum class Next : std::uint8_t { kBoundary, kEndOfMatch, kOpenRun, kUnfit };

/// A loop's body is read twice, which nesting would multiply.
constexpr std::uint32_t kTallestBodyReadTwice = 6;

Next next_before(const Node& node, Next after, const Syntax& syntax);

Next next_before_repeat(const Node& node, Next after, const Syntax& syntax) {
  const Node& body = node.body();
  if (body.kind == Node::Kind::kClass && syntax.classes[body.index].has_all_non_ascii()) {
    const Next worst = node.greed == Greed::kGreedy ? Next::kEndOfMatch : Next::kBoundary;
    const bool is_open = node.min <= 1 && node.max == kUnbounded;
    return is_open && after <= worst ? Next::kOpenRun : Next::kUnfit;
  }
  Next first = next_before(body, after, syntax);
  if (node.max > 1 && first == Next::kOpenRun) {
    first = body.height <= kTallestBodyReadTwice ? next_before(body, first, syntax) : Next::kUnfit;
  }
  return node.min == 0 ? std::max(first, after) : first;
}

Next next_before(const Node& node, Next after, const Syntax& syntax) {
  if (after == Next::kUnfit) return after;
  switch (node.kind) {
    case Node::Kind::kClass:
      return syntax.classes[node.index].set().is_ascii() ? Next::kBoundary : Next::kUnfit;
    case Node::Kind::kAssertion: {
      const bool has_wide_breaks = syntax.semantics.newlines == Newlines::kExtended;
      const Neighbour unfit = kWord | kAsciiWord | (has_wide_breaks ? kLineBreak : 0);
      return (neighbour_parts(node.assertion) & unfit) == 0 ? Next::kBoundary : Next::kUnfit;
    }
    case Node::Kind::kGroup: return next_before(node.body(), after, syntax);
    case Node::Kind::kRepeat: return next_before_repeat(node, after, syntax);
    case Node::Kind::kSequence:
      for (const Node& item : std::views::reverse(node.children)) {
        after = next_before(item, after, syntax);
      }
      return after;
    case Node::Kind::kAlternation: {
      Next worst = Next::kBoundary;
      for (const Node& arm : node.children)
        worst = std::max(worst, next_before(arm, after, syntax));
      return worst;
    }
    default: return Next::kUnfit;
  }
}

}  // namespace

bool can_match_bytes(const Node& root, const Syntax& syntax) {
  return !root.nullable() && next_before(root, Next::kEndOfMatch, syntax) != Next::kUnfit;
}

}  // namespace harrow::regex
