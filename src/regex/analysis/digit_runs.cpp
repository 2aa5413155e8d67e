#include "regex/analysis/digit_runs.hpp"

#include <algorithm>

namespace harrow::regex {
namespace {

constexpr std::uint32_t kLongestCountedRun = 1000;

/// The fewest digits in a row that a node's matches have: at their front, at their back, and
/// anywhere.
struct DigitRuns {
  bool is_all_digits = false;
  std::uint32_t front = 0;
  std::uint32_t back = 0;
  std::uint32_t longest = 0;

  static DigitRuns all(std::uint32_t count) {
    count = std::min(count, kLongestCountedRun);
    return {true, count, count, count};
  }
};

DigitRuns join(DigitRuns a, DigitRuns b) {
  const std::uint32_t seam = std::min(a.back + b.front, kLongestCountedRun);
  return {a.is_all_digits && b.is_all_digits, a.is_all_digits ? seam : a.front,
          b.is_all_digits ? seam : b.back, std::max({a.longest, b.longest, seam})};
}

DigitRuns either(DigitRuns a, DigitRuns b) {
  return {a.is_all_digits && b.is_all_digits, std::min(a.front, b.front), std::min(a.back, b.back),
          std::min(a.longest, b.longest)};
}

bool has_only_digits(const CharClass& set) {
  const AsciiBits& digits = digit_class().ascii();
  return (set.ascii()[0] & ~digits[0]) == 0 && set.ascii()[1] == 0 &&
         (set.set().is_ascii() || set.set() == digit_class().set() ||
          digit_class().set().contains(set.set()));
}

DigitRuns digit_runs(const Node& node, const ClassTable& classes) {
  using enum Node::Kind;
  if (node.max_width == 0) return DigitRuns::all(0);
  if (node.kind == kBackreference) return {};
  if (node.kind == kClass)
    return has_only_digits(classes[node.index]) ? DigitRuns::all(1) : DigitRuns{};
  DigitRuns runs = digit_runs(node.children[0], classes);
  if (node.kind == kRepeat && runs.is_all_digits) return DigitRuns::all(node.min_width);
  if (node.kind == kRepeat) return node.min == 0 ? DigitRuns{} : runs;
  for (const Node& child : std::span(node.children).subspan(1))
    runs = (node.kind == kSequence ? join : either)(runs, digit_runs(child, classes));
  return runs;
}

}  // namespace

const CharClass& digit_class() {
  static const CharClass digits(category_set("Nd"));
  return digits;
}

std::uint32_t required_digit_run(const Node& root, const ClassTable& classes) {
  return root.height > kTallestOptimisedTree ? 0 : digit_runs(root, classes).longest;
}

}  // namespace harrow::regex
