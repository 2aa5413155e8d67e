#include "regex/plan/table_dfa.hpp"

#include "regex/plan/facts.hpp"
#include "regex/plan/table_states.hpp"

namespace harrow::regex {
namespace {

using Kind = Node::Kind;

constexpr std::size_t kMostEntries = std::size_t{1} << 18;

class TableBuilder {
 public:
  TableBuilder(const Nfa& nfa, const ClassTable& classes, const Alphabet& alphabet, TableKind kind)
      : alphabet_(alphabet), kind_(kind), states_(nfa, classes, alphabet, kind) {}

  Feasible<TableDfa> build(std::uint32_t lead) && {
    const std::uint32_t symbols = alphabet_.meanings.size();
    TableDfa table{.row_bytes = TableDfa::column_of(symbols) + 4,
                   .first_state = states_.first(),
                   .lead = lead};
    std::vector<TableDfa::Entry>& entries = table.entries;
    for (char32_t point = 0; point < 128; point += 2) {
      entries.push_back(TableDfa::column_of(alphabet_.symbol_of(point)) |
                        TableDfa::column_of(alphabet_.symbol_of(point + 1)) << 8);
    }
    entries.resize(TableDfa::kFirstRow / sizeof(TableDfa::Entry), TableDfa::kStay);
    // The states grow on the way.
    for (TableStates::Id state = 0; state < states_.count(); ++state) {
      entries.push_back(entry_for({state, false}));
      for (std::uint32_t symbol = 0; symbol < symbols; ++symbol) {
        entries.push_back(step(state, symbol));
        if (states_.is_exhausted()) return kTooLarge;
      }
      entries.push_back(states_.age(state));
      entries.push_back(entry_for({states_.sequel(state), false}));
      if (states_.count() > TableDfa::kMostStates || states_.count() * symbols > kMostEntries)
        return kTooLarge;
    }
    entries.resize((entries.size() + 7) / 8 * 8);
    return table;
  }

 private:
  static constexpr Refusal kTooLarge{"its table would have too many states"};

  TableDfa::Entry step(TableStates::Id state, Symbol symbol) {
    const TableStates::Step next = states_.step(state, symbol);
    if (kind_ == TableKind::kEnds && next.has_matched && states_.is_dead(next.state) &&
        states_.age(next.state) == 0) {
      const TableStates::Step again = states_.step(states_.sequel(next.state), symbol);
      if (!again.has_matched && !states_.is_dead(again.state))
        return entry_for(again) | TableDfa::kRestarted;
    }
    return entry_for(next);
  }

  TableDfa::Entry entry_for(TableStates::Step step) const {
    const bool has_matched =
        kind_ == TableKind::kPresence ? states_.has_match(step.state) : step.has_matched;
    return step.state << TableDfa::kFlagBits | (has_matched ? TableDfa::kMatched : 0) |
           (states_.is_dead(step.state) ? TableDfa::kDead : 0);
  }

  const Alphabet& alphabet_;
  TableKind kind_;
  TableStates states_;
};

}  // namespace

Feasible<TableDfa> build_table_dfa(const Node& root, const ClassTable& classes,
                                   const Alphabet& alphabet, TableKind kind) {
  const bool is_backward = kind == TableKind::kStarts;
  const std::uint32_t lead = is_backward ? widest_look(root, Side::kBack) : 0;
  if (lead > TableDfa::kLongestLook) return Refusal{"a lookahead has no short bound"};
  if (is_backward && has_any(root, {Kind::kAtomic}))
    return Refusal{"an atomic group cannot be read backwards"};
  const Nfa nfa =
      build_nfa_for_table(root, is_backward ? Direction::kBackward : Direction::kForward, classes);
  return TableBuilder(nfa, classes, alphabet, kind).build(lead);
}

}  // namespace harrow::regex
