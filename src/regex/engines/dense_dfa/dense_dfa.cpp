#include "regex/engines/dense_dfa/dense_dfa.hpp"

#include "regex/analysis/facts.hpp"
#include "regex/engines/dense_dfa/dense_states.hpp"

namespace harrow::regex {
namespace {

using Kind = Node::Kind;

constexpr std::size_t kMostEntries = std::size_t{1} << 18;

class DenseBuilder {
 public:
  DenseBuilder(const Nfa& nfa, const ClassTable& classes, const EquivalenceClasses& alphabet,
               DenseKind kind)
      : alphabet_(alphabet), kind_(kind), states_(nfa, classes, alphabet, kind) {}

  Expected<DenseDfa> build(std::uint32_t lead) && {
    const std::uint32_t symbols = alphabet_.meanings.size();
    DenseDfa table{.row_bytes = DenseDfa::column_of(symbols) + 4,
                   .first_state = states_.first(),
                   .lead = lead};
    std::vector<DenseDfa::Entry>& entries = table.entries;
    for (char32_t point = 0; point < 128; point += 2) {
      entries.push_back(DenseDfa::column_of(alphabet_.symbol_of(point)) |
                        DenseDfa::column_of(alphabet_.symbol_of(point + 1)) << 8);
    }
    entries.resize(DenseDfa::kFirstRow / sizeof(DenseDfa::Entry), DenseDfa::kStay);
    // The states grow on the way.
    for (DenseStates::Id state = 0; state < states_.count(); ++state) {
      entries.push_back(entry_for({state, false}));
      for (std::uint32_t symbol = 0; symbol < symbols; ++symbol) {
        entries.push_back(step(state, symbol));
        if (states_.is_exhausted()) return kTooLarge;
      }
      entries.push_back(states_.age(state));
      entries.push_back(entry_for({states_.sequel(state), false}));
      if (states_.count() > DenseDfa::kMostStates || states_.count() * symbols > kMostEntries)
        return kTooLarge;
    }
    entries.resize((entries.size() + 7) / 8 * 8);
    return table;
  }

 private:
  static constexpr Refusal kTooLarge{"its table would have too many states"};

  DenseDfa::Entry step(DenseStates::Id state, Symbol symbol) {
    const DenseStates::Step next = states_.step(state, symbol);
    if (kind_ == DenseKind::kEnds && next.has_matched && states_.is_dead(next.state) &&
        states_.age(next.state) == 0) {
      const DenseStates::Step again = states_.step(states_.sequel(next.state), symbol);
      if (!again.has_matched && !states_.is_dead(again.state))
        return entry_for(again) | DenseDfa::kRestarted;
    }
    return entry_for(next);
  }

  DenseDfa::Entry entry_for(DenseStates::Step step) const {
    const bool has_matched =
        kind_ == DenseKind::kPresence ? states_.has_match(step.state) : step.has_matched;
    return step.state << DenseDfa::kFlagBits | (has_matched ? DenseDfa::kMatched : 0) |
           (states_.is_dead(step.state) ? DenseDfa::kDead : 0);
  }

  const EquivalenceClasses& alphabet_;
  DenseKind kind_;
  DenseStates states_;
};

}  // namespace

Expected<DenseDfa> build_dense_dfa(const Node& root, const ClassTable& classes,
                                   const EquivalenceClasses& alphabet, DenseKind kind) {
  const bool is_backward = kind == DenseKind::kStarts;
  const std::uint32_t lead = is_backward ? widest_look(root, Side::kBack) : 0;
  if (lead > DenseDfa::kLongestLook) return Refusal{"a lookahead has no short bound"};
  if (is_backward && has_any(root, {Kind::kAtomic}))
    return Refusal{"an atomic group cannot be read backwards"};
  const Nfa nfa = build_nfa_for_dense_dfa(
      root, is_backward ? Direction::kBackward : Direction::kForward, classes);
  return DenseBuilder(nfa, classes, alphabet, kind).build(lead);
}

}  // namespace harrow::regex
