#include "regex/plan/table_dfa.hpp"

#include <unordered_map>

#include "regex/match/lazy_dfa.hpp"

namespace harrow::regex {
namespace {

/// Bounds the time to build the table, as well as its size.
constexpr std::size_t kMostEntries = std::size_t{1} << 18;

class TableBuilder {
 public:
  TableBuilder(const Plan& plan, Direction direction)
      : alphabet_(*plan.alphabet()),
        direction_(direction),
        lazy_(plan, direction),
        table_{.symbols = static_cast<std::uint32_t>(alphabet_.meanings.size())} {}

  Feasible<TableDfa> build() && {
    std::vector<TableDfa::Entry>& entries = table_.entries;
    for (char32_t point = 0; point < 128; point += 2) {
      entries.push_back(alphabet_.symbol_of(point) | alphabet_.symbol_of(point + 1) << 8);
    }
    for (std::uint32_t behind = 0; behind < table_.symbols; ++behind) {
      entries.push_back(entry_for(lazy_.start(behind, LazyDfa::EmptyMatch::kAllowed), behind));
      entries.push_back(entry_for(lazy_.start(behind, LazyDfa::EmptyMatch::kForbidden), behind));
    }
    entries.resize(entries.size() + table_.symbols, TableDfa::kDead);
    // The list grows on the way.
    for (std::size_t number = 1; number < states_.size() && !is_full_; ++number) {
      for (std::uint32_t symbol = 0; symbol < table_.symbols && !is_full_; ++symbol) {
        entries.push_back(step(states_[number], symbol));
      }
    }
    if (is_full_) return Refusal{"its table would have too many states"};
    entries.resize((entries.size() + 7) / 8 * 8);
    return std::move(table_);
  }

 private:
  struct Known {
    LazyDfa::State state;
    Symbol behind;
  };

  TableDfa::Entry step(Known from, Symbol symbol) {
    const LazyDfa::State next = lazy_.next(from.state, symbol);
    if (direction_ == Direction::kForward && next != LazyDfa::kMissing &&
        (next & LazyDfa::kFlags) == LazyDfa::kFlags) {
      const auto empty_match = lazy_.follows_empty_match(next) ? LazyDfa::EmptyMatch::kForbidden
                                                               : LazyDfa::EmptyMatch::kAllowed;
      const LazyDfa::State again = lazy_.next(lazy_.start(from.behind, empty_match), symbol);
      if ((again & LazyDfa::kFlags) == 0) return entry_for(again, symbol) | TableDfa::kRestarted;
    }
    return entry_for(next, symbol);
  }

  TableDfa::Entry entry_for(LazyDfa::State state, Symbol behind) {
    is_full_ |= state == LazyDfa::kMissing;
    if (is_full_) return 0;
    TableDfa::Entry entry = TableDfa::kDead;
    if ((state & LazyDfa::kDead) == 0) {
      const auto [known, is_new] = numbers_.try_emplace(state, states_.size());
      if (is_new) states_.push_back({state, behind});
      entry = known->second;
    }
    if ((state & LazyDfa::kMatched) != 0) entry |= TableDfa::kMatched;
    if (lazy_.follows_empty_match(state)) entry |= TableDfa::kEmpty;
    is_full_ = states_.size() > TableDfa::kState || states_.size() * table_.symbols > kMostEntries;
    return entry;
  }

  const Alphabet& alphabet_;
  Direction direction_;
  LazyDfa lazy_;
  TableDfa table_;
  std::vector<Known> states_ = {{}};
  std::unordered_map<LazyDfa::State, TableDfa::Entry> numbers_;
  bool is_full_ = false;
};

}  // namespace

Feasible<TableDfa> build_table_dfa(const Plan& plan, Direction direction) {
  if (!plan.alphabet()) return plan.alphabet().refusal();
  return TableBuilder(plan, direction).build();
}

}  // namespace harrow::regex
