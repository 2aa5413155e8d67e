// Bottom up, a node is either a short list of all the texts that it matches, or a list of clauses.
// A sequence multiplies its items' lists while they stay short, and closes a clause when they do
// not. An alternation unites one clause from each arm.
#include "regex/analysis/atoms.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "regex/analysis/byte_frequency.hpp"

namespace harrow::regex {
namespace {

constexpr std::size_t kMostTexts = 24;
constexpr std::size_t kLargestClass = 4;
constexpr std::size_t kMostClauses = 4;
/// A clause that so many positions pass tells nothing about a row.
constexpr double kUselessHitRate = 0.03;

struct Summary {
  std::optional<Clause> texts;
  std::vector<Clause> clauses;
};

void tidy(Clause& clause) {
  std::ranges::sort(clause);
  clause.erase(std::ranges::unique(clause).begin(), clause.end());
}

double hit_rate(const Clause& clause) {
  double total = 0;
  for (const std::string& atom : clause) {
    double rate = 1;
    for (const char byte : atom) rate *= byte_frequency(static_cast<std::uint8_t>(byte));
    total += rate;
  }
  return total;
}

std::optional<Clause> product(const Clause& heads, const Clause& tails) {
  if (heads.size() * tails.size() > kMostTexts) return std::nullopt;
  Clause texts;
  for (const std::string& head : heads) {
    for (const std::string& tail : tails) {
      if (head.size() + tail.size() > kLongestAtom) return std::nullopt;
      texts.push_back(head + tail);
    }
  }
  return texts;
}

/// Leaves only clauses, the most telling first.
std::vector<Clause> clauses_of(Summary summary) {
  std::vector<Clause>& clauses = summary.clauses;
  if (summary.texts) clauses.push_back(std::move(*summary.texts));
  std::vector<std::pair<double, std::size_t>> rates;
  for (std::size_t i = 0; i < clauses.size(); ++i) {
    if (const double rate = hit_rate(clauses[i]); rate < kUselessHitRate)
      rates.emplace_back(rate, i);
  }
  std::ranges::sort(rates);
  rates.resize(std::min(rates.size(), kMostClauses));
  std::vector<Clause> best;
  best.reserve(rates.size());
  for (const auto& [rate, i] : rates) best.push_back(std::move(clauses[i]));
  return best;
}

class AtomFinder {
 public:
  explicit AtomFinder(const ClassTable& classes) : classes_(classes) {}

  bool saw_odd_spellings() const { return saw_odd_spellings_; }

  Summary summarise(const Node& node) {
    using enum Node::Kind;
    switch (node.kind) {
      case kClass: return summarise_class(classes_[node.index].set());
      case kAssertion:
      case kPeek: return {Clause{""}};
      case kLookaround:
        return {Clause{""},
                node.look.is_negated ? std::vector<Clause>() : clauses_of(summarise(node.body()))};
      case kGroup:
      case kAtomic: return summarise(node.body());
      case kAlternation:
      case kConditional: return summarise_alternation(node);
      case kRepeat: return summarise_repeat(node);
      case kSequence: return summarise_sequence(node);
      case kBackreference: break;
    }
    return {};
  }

 private:
  Summary summarise_class(const CharSet& set) {
    if (set.size() > 2 * kLargestClass || set.contains(kInvalidByte)) return {};
    Clause texts;
    for (const CharRange range : set.ranges()) {
      for (char32_t point = range.first; point <= range.last; ++point) {
        if (!texts.empty() && std::ranges::count(kOddSpellings, point) > 0) {
          saw_odd_spellings_ = true;
        } else {
          append_utf8(texts.emplace_back(), point < 0x80 ? fold_byte(point) : point);
        }
      }
    }
    tidy(texts);
    if (texts.empty() || texts.size() > kLargestClass) return {};
    return {std::move(texts)};
  }

  Summary summarise_sequence(const Node& node) {
    Summary summary;
    Clause open{""};
    bool is_whole = true;
    for (const Node& child : node.children) {
      Summary item = summarise(child);
      std::ranges::move(item.clauses, std::back_inserter(summary.clauses));
      if (auto longer = item.texts ? product(open, *item.texts) : std::nullopt) {
        open = std::move(*longer);
        continue;
      }
      is_whole = false;
      summary.clauses.push_back(std::exchange(open, std::move(item.texts).value_or(Clause{""})));
    }
    if (is_whole) {
      summary.texts = std::move(open);
    } else {
      summary.clauses.push_back(std::move(open));
    }
    return summary;
  }

  Summary summarise_alternation(const Node& node) {
    std::vector<Summary> arms;
    arms.reserve(node.children.size());
    for (const Node& child : node.children) arms.push_back(summarise(child));
    Clause united;
    if (std::ranges::all_of(arms, [](const Summary& arm) { return arm.texts.has_value(); })) {
      for (const Summary& arm : arms)
        std::ranges::copy(arm.texts.value_or(Clause()), std::back_inserter(united));
      tidy(united);
      return {std::move(united)};
    }
    for (Summary& arm : arms) {
      std::vector<Clause> clauses = clauses_of(std::move(arm));
      if (clauses.empty()) return {};
      std::ranges::move(clauses[0], std::back_inserter(united));
    }
    tidy(united);
    return {.clauses = {std::move(united)}};
  }

  Summary summarise_repeat(const Node& node) {
    if (node.min == 0 && node.max > 1) return {};
    Summary body = summarise(node.body());
    if (node.min > 0) {
      for (std::uint32_t copies = 1; body.texts && 2 * copies <= node.min; copies *= 2) {
        body.texts = product(*body.texts, *body.texts).value_or(*body.texts);
      }
      return {.clauses = clauses_of(std::move(body))};
    }
    if (body.texts) body.texts->emplace_back();
    return {std::move(body.texts)};
  }

  const ClassTable& classes_;
  bool saw_odd_spellings_ = false;
};

}  // namespace

RequiredAtoms find_required_atoms(const Syntax& syntax) {
  if (syntax.root.height > kTallestOptimisedTree) return {};
  AtomFinder finder(syntax.classes);
  std::vector<Clause> clauses = clauses_of(finder.summarise(syntax.root));
  return {std::move(clauses), finder.saw_odd_spellings()};
}

}  // namespace harrow::regex
