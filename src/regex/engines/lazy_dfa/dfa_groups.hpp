#pragma once

#include <vector>

#include "regex/engines/lazy_dfa/dfa_text.hpp"
#include "regex/matches/query.hpp"

namespace harrow::regex {

/// Finds the groups of known matches with the forward DFA, in memory that hardly grows with them.
class GroupTracer {
 public:
  static constexpr std::size_t kMostGroups = 32;

  struct Match {
    const std::uint8_t* start;
    const std::uint8_t* end;
  };

  GroupTracer(const DfaText& text, const Query& query);

  /// Returns false if the DFA ran out of memory.
  bool trace(LazyDfa& dfa, const DfaRow& row, Match match);
  /// Of the last match, by its place in the query. The ends of an unset group are null.
  Match group(std::size_t index) const { return {slots_[2 * index], slots_[2 * index + 1]}; }
  /// For when the DFA has been cleared.
  void forget() { origins_.clear(); }

 private:
  using State = LazyDfa::State;

  struct Place {
    const std::uint8_t* at;
    State state;
  };
  struct Origin {
    std::uint64_t key = UINT64_MAX;
    std::uint64_t slots = 0;  // a bit for each that is saved on the way
    Address thread = 0;
  };

  Place read_window(LazyDfa& dfa, const DfaRow& row, Place place, const std::uint8_t* end);
  void step_back(LazyDfa& dfa, State state, Symbol symbol, const std::uint8_t* at);

  const DfaText& text_;
  const Query& query_;
  std::vector<Place> window_starts_;
  Buffer<State> window_;
  std::vector<Origin> origins_;  // a cache of `LazyDfa::origin_of`
  Address thread_ = 0;
  std::uint64_t open_slots_ = 0;
  std::array<const std::uint8_t*, 2 * kMostGroups> slots_{};
};

}  // namespace harrow::regex
