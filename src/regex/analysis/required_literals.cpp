// Bottom up, each node is summarised by small sets of literals: all that it matches, where there
// are few; else what its matches begin with, what they end with, and the rarest set seen inside.
// A sequence joins one item's endings to the next one's beginnings.
#include "regex/analysis/required_literals.hpp"

#include <algorithm>
#include <bit>
#include <string>
#include <utility>

#include "regex/analysis/byte_frequency.hpp"

namespace harrow::regex {
namespace {

constexpr std::size_t kMostLiterals = 48;
constexpr std::size_t kMostOddSpellings = 3;
constexpr std::size_t kLargestClass = 128;
constexpr std::size_t kLargestTree = 20'000;

constexpr std::size_t kLargestSpelledClass = 8;

/// The set of the empty literal, which tells nothing.
LiteralSet anything() { return {.literals = {{}}}; }

struct Summary {
  std::optional<LiteralSet> whole;
  LiteralSet beginnings = anything();
  LiteralSet endings = anything();
  LiteralSet rarest = anything();

  static Summary of_whole(const LiteralSet& set) { return {set, set, set, set}; }
};

/// Expected hits a byte. Below a floor, fewer literals count for more than rarer ones.
double cost_of(const LiteralSet& set) {
  constexpr double kFloor = 1e-9;
  constexpr double kCostOfSlowerScan = 2e-5;
  double cost = set.literals.size() > 1 ? kCostOfSlowerScan : 0;
  for (const Literal& literal : set.literals) {
    double frequency = 1;
    for (const ByteTest test : literal) frequency *= test.frequency();
    cost += frequency + kFloor;
  }
  return cost;
}

void keep_rarer(LiteralSet& best, const LiteralSet& candidate) {
  if (cost_of(candidate) < cost_of(best)) best = candidate;
}

std::optional<LiteralSet> join(const LiteralSet& first, const LiteralSet& second) {
  if (first.literals.size() * second.literals.size() > kMostLiterals) return std::nullopt;
  LiteralSet joined{.odd_characters = first.odd_characters | second.odd_characters,
                    .exact = first.exact && second.exact};
  for (const Literal& head : first.literals) {
    for (const Literal& tail : second.literals) {
      if (head.size() + tail.size() > kLongestLiteral) return std::nullopt;
      Literal& literal = joined.literals.emplace_back(head);
      literal.insert(literal.end(), tail.begin(), tail.end());
    }
  }
  return joined;
}

std::optional<LiteralSet> unite(LiteralSet first, const LiteralSet& second) {
  for (const Literal& literal : second.literals) {
    if (std::ranges::count(first.literals, literal) == 0) first.literals.push_back(literal);
  }
  if (first.literals.size() > kMostLiterals) return std::nullopt;
  first.odd_characters = first.odd_characters | second.odd_characters;
  first.exact = first.exact && second.exact;
  return first;
}

Summary summarise_class(const CharSet& set) {
  if (set.empty() || set.size() > kLargestClass || set.contains(kInvalidByte)) return {};
  LiteralSet result{.literals = {{}}};
  Literal& literal = result.literals[0];
  std::size_t usual = 0;
  for (const CharRange range : set.ranges()) {
    for (char32_t point = range.first; point <= range.last; ++point) {
      if (is_surrogate(point)) return {};
      std::string bytes;
      append_utf8(bytes, point);
      if (usual > 0 && bytes.size() > literal.size()) {
        result.odd_characters = result.odd_characters | CharSet::of(point);
        if (result.odd_characters.size() > kMostOddSpellings) return {};
        continue;
      }
      for (std::size_t i = 0; i < bytes.size(); ++i) {
        const auto byte = static_cast<std::uint8_t>(bytes[i]);
        if (usual == 0) literal.push_back({0xFF, byte});
        literal[i].mask &= ~(literal[i].value ^ byte);
        literal[i].value &= literal[i].mask;
      }
      ++usual;
    }
  }
  int free_bits = 0;
  for (const ByteTest test : literal) free_bits += 8 - std::popcount(test.mask);
  result.exact = usual == std::size_t{1} << free_bits;
  return Summary::of_whole(result);
}

/// A literal for each member. Merged, those of `[ёЁ]` would also pass the common `с`.
Summary spell_out_class(const CharSet& set) {
  std::optional<LiteralSet> members = LiteralSet();
  for (const CharRange range : set.ranges()) {
    for (char32_t point = range.first; point <= range.last && members; ++point) {
      const Summary member = summarise_class(CharSet::of(point));
      members = member.whole ? unite(*std::move(members), *member.whole) : std::nullopt;
    }
  }
  return members ? Summary::of_whole(*members) : Summary();
}

/// Extends `summary` by the item that follows it.
void append(Summary& summary, const Summary& item) {
  const std::optional<LiteralSet> seam = join(summary.endings, item.beginnings);
  const bool extends = seam && item.whole;
  // A longer literal is rarer, so a single one is only weighed once it stops growing.
  if (!extends || seam->literals.size() > summary.endings.literals.size()) {
    keep_rarer(summary.rarest, summary.endings);
    keep_rarer(summary.rarest, item.rarest);
    if (seam) keep_rarer(summary.rarest, *seam);
  }
  if (summary.whole && seam) summary.beginnings = *seam;
  summary.endings = extends ? *seam : item.endings;
  summary.whole = summary.whole && extends ? seam : std::nullopt;
}

Summary summarise(const Node& node, const ClassTable& classes);

Summary summarise_alternation(const Node& node, const ClassTable& classes) {
  Summary summary = summarise(node.children[0], classes);
  for (const Node& child : std::span(node.children).subspan(1)) {
    const Summary arm = summarise(child, classes);
    summary.whole = summary.whole && arm.whole ? unite(*summary.whole, *arm.whole) : std::nullopt;
    for (const auto part : {&Summary::beginnings, &Summary::endings, &Summary::rarest}) {
      summary.*part = unite(std::move(summary.*part), arm.*part).value_or(anything());
    }
  }
  return summary;
}

Summary summarise_repeat(const Node& node, const ClassTable& classes) {
  if (node.min == 0 && node.max > 1) return {};
  const Summary body = summarise(node.body(), classes);
  if (node.min == 0) {
    const auto either = body.whole ? unite(*body.whole, anything()) : std::nullopt;
    return either ? Summary::of_whole(*either) : Summary();
  }
  Summary summary = body;
  const std::uint32_t copies = std::min<std::uint32_t>(node.min, kLongestLiteral);
  for (std::uint32_t i = 1; i < copies; ++i) append(summary, body);
  keep_rarer(summary.rarest, summary.endings);
  if (node.max != copies) summary.whole.reset();
  return summary;
}

Summary summarise(const Node& node, const ClassTable& classes) {
  switch (node.kind) {
    case Node::Kind::kClass: return summarise_class(classes[node.index].set());
    case Node::Kind::kPeek:
    case Node::Kind::kLookaround:
    case Node::Kind::kAssertion: return Summary::of_whole({.literals = {{}}, .exact = false});
    case Node::Kind::kGroup: return summarise(node.body(), classes);
    case Node::Kind::kAtomic: {
      Summary summary = summarise(node.body(), classes);
      if (summary.whole) summary.whole->exact = false;
      summary.beginnings.exact = summary.endings.exact = false;
      return summary;
    }
    case Node::Kind::kBackreference:
    case Node::Kind::kConditional: return {};
    case Node::Kind::kAlternation: return summarise_alternation(node, classes);
    case Node::Kind::kRepeat: return summarise_repeat(node, classes);
    case Node::Kind::kSequence: break;
  }
  Summary summary = Summary::of_whole(anything());
  for (const Node& child : node.children) append(summary, summarise(child, classes));
  keep_rarer(summary.rarest, summary.endings);
  return summary;
}

/// A class that is all there is to look for has no neighbours to make its false hits rare.
Summary summarise_pattern(const Node& root, const ClassTable& classes) {
  Summary summary = summarise(root, classes);
  const Node* node = &root;
  while (node->kind == Node::Kind::kGroup || node->kind == Node::Kind::kRepeat)
    node = &node->body();
  if (node->kind != Node::Kind::kClass || root.min_width != 1) return summary;
  const CharSet& set = classes[node->index].set();
  if (set.is_ascii() || set.size() > kLargestSpelledClass) return summary;
  if (const auto merged = summarise_class(set).whole;
      merged && merged->exact && merged->odd_characters.empty())
    return summary;
  summary = spell_out_class(set);
  if (root.max_width > 1) summary.whole.reset();
  return summary;
}

}  // namespace

double ByteTest::frequency() const {
  const unsigned free_bits = ~mask & 0xFF;
  double total = byte_frequency(value);
  for (unsigned bits = free_bits; bits != 0; bits = (bits - 1) & free_bits) {
    total += byte_frequency(value | bits);
  }
  return std::min(total, 1.0);
}

std::optional<LiteralSet> find_required_literals(const Node& root, const ClassTable& classes) {
  if (root.nullable() || root.expanded_size > kLargestTree || root.height > kTallestOptimisedTree)
    return std::nullopt;
  Summary summary = summarise_pattern(root, classes);
  const bool is_exact = summary.whole && summary.whole->exact;
  // Knowing where matches begin is worth a few more hits.
  constexpr double kToleratedFactor = 2;
  const bool begins_match =
      is_exact || cost_of(summary.beginnings) <= kToleratedFactor * cost_of(summary.rarest);
  LiteralSet& set = is_exact ? *summary.whole : begins_match ? summary.beginnings : summary.rarest;
  if (std::ranges::any_of(set.literals, &Literal::empty)) return std::nullopt;
  set.exact = is_exact;
  set.begins_match = begins_match;
  return std::move(set);
}

}  // namespace harrow::regex
