#include "regex/plan/table_dfa.hpp"

#include <unordered_map>

#include "regex/match/lazy_dfa.hpp"

namespace harrow::regex {
namespace {

/// Bounds the time to build the table, as well as its size.
constexpr std::size_t kMostEntries = std::size_t{1} << 18;

}  // namespace

Feasible<TableDfa> build_table_dfa(const Plan& plan, Direction direction) {
  if (!plan.alphabet()) return plan.alphabet().refusal();
  const Alphabet& alphabet = *plan.alphabet();
  LazyDfa lazy(plan, direction);
  TableDfa table{.symbols = static_cast<std::uint32_t>(alphabet.meanings.size())};
  std::vector<LazyDfa::State> states;
  std::unordered_map<LazyDfa::State, TableDfa::Entry> numbers;
  bool is_full = false;
  const auto add_entry = [&](LazyDfa::State state) {
    is_full |= state == LazyDfa::kMissing;
    if (is_full) return;
    TableDfa::Entry entry = TableDfa::kDead;
    if ((state & LazyDfa::kDead) == 0) {
      const auto [known, is_new] = numbers.try_emplace(state, states.size());
      if (is_new) states.push_back(state);
      entry = known->second;
    }
    if ((state & LazyDfa::kMatched) != 0) entry |= TableDfa::kMatched;
    if (lazy.follows_empty_match(state)) entry |= TableDfa::kEmpty;
    table.entries.push_back(entry);
    is_full = states.size() > TableDfa::kState || states.size() * table.symbols > kMostEntries;
  };
  for (char32_t point = 0; point < 128; point += 2) {
    table.entries.push_back(alphabet.symbol_of(point) | alphabet.symbol_of(point + 1) << 8);
  }
  for (std::uint32_t behind = 0; behind < table.symbols; ++behind) {
    add_entry(lazy.start(behind, LazyDfa::EmptyMatch::kAllowed));
    add_entry(lazy.start(behind, LazyDfa::EmptyMatch::kForbidden));
  }
  // The list grows on the way.
  for (; table.states < states.size() && !is_full; ++table.states) {
    for (std::uint32_t symbol = 0; symbol < table.symbols && !is_full; ++symbol) {
      add_entry(lazy.next(states[table.states], symbol));
    }
  }
  if (is_full) return Refusal{"its table would have too many states"};
  table.entries.resize((table.entries.size() + 7) / 8 * 8);
  return table;
}

}  // namespace harrow::regex
