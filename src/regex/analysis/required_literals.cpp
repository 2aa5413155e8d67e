// Bottom up, each node is summarised by sets of literals: all that it matches, where there are few;
// else what its matches begin with, what they end with, and the rarest sets seen inside, its
// factors. A sequence joins one item's endings to the next one's beginnings.
#include "regex/analysis/required_literals.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "regex/analysis/byte_frequency.hpp"

namespace harrow::regex {
namespace {

constexpr std::size_t kMostOddSpellings = 3;
constexpr std::size_t kLargestClass = 128;
constexpr std::size_t kLargestSpelledClass = 8;
constexpr std::size_t kMostAtomsOfClass = 4;
constexpr std::size_t kLargestTree = 20'000;

/// One literal, whose tests pass the bytes of every member.
std::optional<LiteralSet> as_byte_tests(const CharSet& set) {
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
  return result;
}

/// Merged, the tests for `[-*]` would also pass every comma and full stop.
std::optional<LiteralSet> as_probed_literals(const CharSet& set) {
  constexpr std::size_t kMostMembersApart = 3;
  constexpr double kToleratedFalseShare = 4;
  std::optional<LiteralSet> merged = as_byte_tests(set);
  if (!merged || merged->exact || !set.is_ascii() || set.size() > kMostMembersApart) return merged;
  LiteralSet apart;
  double frequency = 0;
  for (const CharRange range : set.ranges()) {
    for (char32_t point = range.first; point <= range.last; ++point) {
      apart.literals.push_back({{0xFF, static_cast<std::uint8_t>(point)}});
      frequency += apart.literals.back()[0].frequency();
    }
  }
  if (merged->literals[0][0].frequency() <= kToleratedFalseShare * frequency) return merged;
  return apart;
}

std::optional<LiteralSet> as_atoms(const CharSet& set) {
  if (set.empty() || set.size() > 2 * kMostAtomsOfClass || set.contains(kInvalidByte)) return {};
  LiteralSet result;
  for (const CharRange range : set.ranges()) {
    for (char32_t point = range.first; point <= range.last; ++point) {
      if (!result.literals.empty() && std::ranges::count(kOddSpellings, point) > 0) {
        result.odd_characters = result.odd_characters | CharSet::of(point);
        continue;
      }
      std::string bytes;
      append_utf8(bytes, point);
      Literal atom;
      for (const char byte : bytes) atom.push_back({0xFF, fold_byte(byte)});
      if (std::ranges::count(result.literals, atom) == 0)
        result.literals.push_back(std::move(atom));
    }
  }
  if (result.literals.size() > kMostAtomsOfClass) return {};
  return result;
}

/// What the scan that will look for the literals can take.
struct Scan {
  std::optional<LiteralSet> (*spell)(const CharSet&);
  std::size_t longest;
  std::size_t most_joined;
  std::size_t most_united;
  std::size_t most_factors;
  /// In hits a byte: what a second literal costs it, and the rate from which a set tells nothing.
  double cost_of_several;
  double useless_cost;
  /// Whether a literal may lie outside the match.
  bool reads_lookaround;
};

constexpr Scan kTeddy{as_probed_literals, kLongestLiteral, 48, 48, 1, 2e-5, 1, false};
constexpr Scan kAhoCorasick{as_atoms, kLongestAtom, 24, SIZE_MAX, 4, 0, 0.03, true};

/// The set of the empty literal, which tells nothing.
LiteralSet anything() { return {.literals = {{}}}; }

struct Factor {
  double cost;
  LiteralSet set;
};

struct Summary {
  bool is_whole = false;  // whether `endings` are all that it matches; `beginnings` is then unused
  LiteralSet endings = anything();
  LiteralSet beginnings;
  std::vector<Factor> factors;  // the rarest first

  static Summary of(std::optional<LiteralSet> whole) {
    if (!whole) return {.beginnings = anything()};
    return {true, *std::move(whole)};
  }
  const LiteralSet& starts() const { return is_whole ? endings : beginnings; }
  void open() {
    if (std::exchange(is_whole, false)) beginnings = endings;
  }
};

class LiteralFinder {
 public:
  LiteralFinder(const Scan& scan, const ClassTable& classes) : scan_(scan), classes_(classes) {}

  /// Expected hits a byte. Below a floor, fewer literals count for more than rarer ones.
  double cost_of(const LiteralSet& set) const {
    constexpr double kFloor = 1e-9;
    double cost = set.literals.size() > 1 ? scan_.cost_of_several : 0;
    for (const Literal& literal : set.literals) {
      double frequency = 1;
      for (const ByteTest test : literal) frequency *= test.frequency();
      cost += frequency + kFloor;
    }
    return cost;
  }

  /// A whole node's own literals count among its factors only from here on.
  Summary closed(Summary summary) const {
    if (summary.is_whole) add_factor(summary, summary.endings);
    return summary;
  }

  /// A short set keeps its order, which is that of preference, and has no literal twice.
  bool unite(LiteralSet& into, const LiteralSet& more) const {
    for (const Literal& literal : more.literals) {
      if (into.literals.size() > kTeddy.most_united ||
          std::ranges::count(into.literals, literal) == 0)
        into.literals.push_back(literal);
    }
    into.odd_characters = into.odd_characters | more.odd_characters;
    into.exact = into.exact && more.exact;
    if (into.literals.size() <= scan_.most_united) return true;
    into = anything();
    return false;
  }

  Summary summarise(const Node& node) const {
    using enum Node::Kind;
    switch (node.kind) {
      case kClass: return Summary::of(scan_.spell(classes_[node.index].set()));
      case kPeek:
      case kAssertion:
      case kLookaround: return summarise_condition(node);
      case kGroup: return summarise(node.body());
      case kAtomic: {
        Summary summary = summarise(node.body());
        summary.beginnings.exact = summary.endings.exact = false;
        return summary;
      }
      case kBackreference: return Summary::of({});
      case kConditional:
      case kAlternation: return summarise_alternation(node);
      case kRepeat: return summarise_repeat(node);
      case kSequence: break;
    }
    Summary summary = Summary::of(anything());
    for (const Node& child : node.children) append(summary, summarise(child));
    if (!summary.is_whole) add_factor(summary, summary.endings);
    return summary;
  }

 private:
  void add_factor(Summary& summary, const LiteralSet& set, double cost) const {
    std::vector<Factor>& factors = summary.factors;
    const auto place = std::ranges::upper_bound(factors, cost, {}, &Factor::cost);
    const bool is_known = place != factors.begin() && place[-1].set.literals == set.literals;
    if (cost >= scan_.useless_cost || is_known ||
        std::cmp_equal(place - factors.begin(), scan_.most_factors)) {
      return;
    }
    factors.insert(place, {cost, set});
    if (factors.size() > scan_.most_factors) factors.pop_back();
  }
  void add_factor(Summary& summary, const LiteralSet& set) const {
    add_factor(summary, set, cost_of(set));
  }

  std::optional<LiteralSet> join(const LiteralSet& first, const LiteralSet& second) const {
    if (first.literals.size() * second.literals.size() > scan_.most_joined) return std::nullopt;
    LiteralSet joined{.odd_characters = first.odd_characters | second.odd_characters,
                      .exact = first.exact && second.exact};
    for (const Literal& head : first.literals) {
      for (const Literal& tail : second.literals) {
        if (head.size() + tail.size() > scan_.longest) return std::nullopt;
        Literal& literal = joined.literals.emplace_back(head.size() + tail.size());
        std::ranges::copy(tail, std::ranges::copy(head, literal.begin()).out);
      }
    }
    return joined;
  }

  /// Extends `summary` by the item that follows it.
  void append(Summary& summary, Summary item) const {
    std::optional<LiteralSet> seam = join(summary.endings, item.starts());
    const bool extends = seam && item.is_whole;
    // A longer literal is rarer, so a single one is only weighed once it stops growing.
    if (!extends || seam->literals.size() > summary.endings.literals.size()) {
      const bool is_seam_rarer = seam && cost_of(*seam) < cost_of(summary.endings);
      if (!is_seam_rarer) add_factor(summary, summary.endings);
      if (is_seam_rarer && !extends) add_factor(summary, *seam);
    }
    for (const Factor& factor : item.factors) add_factor(summary, factor.set, factor.cost);
    if (extends) {
      summary.endings = *std::move(seam);
      return;
    }
    if (std::exchange(summary.is_whole, false))
      summary.beginnings = std::move(seam).value_or(summary.endings);
    summary.endings = std::move(item.endings);
  }

  Summary summarise_condition(const Node& node) const {
    Summary summary = Summary::of({{.literals = {{}}, .exact = false}});
    if (scan_.reads_lookaround && node.kind == Node::Kind::kLookaround && !node.look.is_negated)
      summary.factors = closed(summarise(node.body())).factors;
    return summary;
  }

  Summary summarise_alternation(const Node& node) const {
    Summary summary{.is_whole = node.kind == Node::Kind::kAlternation, .endings = {}};
    LiteralSet rarest;
    for (const Node& child : node.children) {
      const Summary arm = closed(summarise(child));
      unite(summary.beginnings, arm.starts());
      summary.is_whole &= unite(summary.endings, arm.endings) && arm.is_whole;
      unite(rarest, arm.factors.empty() ? anything() : arm.factors[0].set);
    }
    if (!summary.is_whole || rarest.literals != summary.endings.literals)
      add_factor(summary, rarest);
    return summary;
  }

  Summary summarise_repeat(const Node& node) const {
    if (node.min == 0 && node.max > 1) return Summary::of({});
    Summary body = summarise(node.body());
    if (node.min == 0) {
      const bool is_whole = body.is_whole && unite(body.endings, anything());
      return is_whole ? Summary::of(std::move(body.endings)) : Summary::of({});
    }
    Summary summary = body;
    const std::uint32_t copies = std::min<std::uint32_t>(node.min, scan_.longest);
    for (std::uint32_t i = 1; i < copies; ++i) append(summary, body);
    if (node.max != copies) summary.open();
    if (!summary.is_whole) add_factor(summary, summary.endings);
    return summary;
  }

  const Scan& scan_;
  const ClassTable& classes_;
};

/// A class that is all there is to look for has no neighbours to make its false hits rare. So it
/// gets a literal for each member: merged, those of `[ёЁ]` would also pass the common `с`.
std::optional<LiteralSet> spell_out_lone_class(const Node& root, const ClassTable& classes) {
  const Node* node = &root;
  while (node->kind == Node::Kind::kGroup || node->kind == Node::Kind::kRepeat)
    node = &node->body();
  if (node->kind != Node::Kind::kClass || root.min_width != 1) return {};
  const CharSet& set = classes[node->index].set();
  if (set.is_ascii() || set.size() > kLargestSpelledClass) return {};
  const std::optional<LiteralSet> merged = as_byte_tests(set);
  if (merged && merged->exact && merged->odd_characters.empty()) return {};
  LiteralSet members{.exact = root.max_width == 1, .begins_match = true};
  for (const CharRange range : set.ranges()) {
    for (char32_t point = range.first; point <= range.last; ++point) {
      const std::optional<LiteralSet> member = as_byte_tests(CharSet::of(point));
      if (!member) return {};
      members.literals.push_back(member->literals[0]);
    }
  }
  return members;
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
  if (auto members = spell_out_lone_class(root, classes)) return members;
  const LiteralFinder finder(kTeddy, classes);
  const Summary summary = finder.closed(finder.summarise(root));
  const bool is_exact = summary.is_whole && summary.endings.exact;
  // Knowing where matches begin is worth a few more hits.
  constexpr double kToleratedFactor = 2;
  const bool begins_match =
      is_exact || summary.factors.empty() ||
      finder.cost_of(summary.starts()) <= kToleratedFactor * summary.factors[0].cost;
  LiteralSet set = begins_match ? summary.starts() : summary.factors[0].set;
  if (std::ranges::any_of(set.literals, &Literal::empty)) return std::nullopt;
  set.exact = is_exact;
  set.begins_match = begins_match;
  return set;
}

RequiredAtoms find_required_atoms(const Syntax& syntax) {
  if (syntax.root.height > kTallestOptimisedTree) return {};
  const LiteralFinder finder(kAhoCorasick, syntax.classes);
  RequiredAtoms atoms;
  for (const Summary summary = finder.closed(finder.summarise(syntax.root));
       const Factor& factor : summary.factors) {
    Clause& clause = atoms.clauses.emplace_back();
    for (const Literal& literal : factor.set.literals)
      std::ranges::transform(literal, std::back_inserter(clause.emplace_back()), &ByteTest::value);
    std::ranges::sort(clause);
    clause.erase(std::ranges::unique(clause).begin(), clause.end());
    atoms.has_odd_spellings |= !factor.set.odd_characters.empty();
  }
  return atoms;
}

}  // namespace harrow::regex
