#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "regex/nfa/equivalence_classes.hpp"

namespace harrow::regex {

/// A DFA whose states and transitions are built when the text first needs them.
///
/// A state is where its row starts in the table, with flags in the top bits. A match shows one
/// symbol late, since assertions need to see the character after it.
class LazyDfa {
 public:
  using State = std::uint32_t;
  static constexpr State kMatched = 1U << 31;  // a match ended before the symbol that led here
  static constexpr State kDead = 1U << 30;     // no further match can follow
  static constexpr State kFlags = kMatched | kDead;
  /// In the table: not built yet. From `start` and `next`: there is no memory left to build it.
  static constexpr State kMissing = UINT32_MAX;

  enum class EmptyMatch : std::uint8_t { kAllowed, kForbidden };
  enum class Search : std::uint8_t { kFromHereOn, kHereOnly };

  /// Forwards it finds the end of the leftmost-first match. Backwards from such an end, its last
  /// match is the start.
  LazyDfa(const Nfa& nfa, const EquivalenceClasses& alphabet, const ClassTable& classes,
          Direction direction);

  /// `behind` is the character just passed, in the direction of travel.
  State start(Symbol behind, EmptyMatch empty_match, Search search = Search::kFromHereOn) {
    State& state = starts_[4 * behind + 2 * static_cast<std::size_t>(search) +
                           static_cast<std::size_t>(empty_match)];
    return state != kMissing ? state : state = build_start(behind, empty_match, search);
  }

  State next(State state, Symbol symbol) {
    const State known = table_[(state & ~kFlags) + symbol];
    return known != kMissing ? known : build_next(state, symbol);
  }

  struct Origin {
    Address thread;
    std::span<const std::uint32_t> slots;  // saved on the way; valid until the next call
  };
  /// Stands for the match that ends before the symbol.
  static constexpr Address kMatchThread = UINT32_MAX;
  /// Which of the state's threads becomes `thread` by reading the symbol. Requires that one does.
  Origin origin_of(Address thread, State state, Symbol symbol);

  /// Valid until a state is built. Each row ends with one more entry, which stays `kMissing`.
  const State* table() const { return table_.data(); }
  std::size_t state_count() const { return keys_.size(); }
  void clear();

 private:
  /// A header of flags and the context behind, then the NFA's threads in order of preference.
  using Key = std::u32string;

  State build_start(Symbol behind, EmptyMatch empty_match, Search search);
  State build_next(State state, Symbol symbol);
  bool follow(Address thread, char32_t header, const EquivalenceClasses::Meaning& ahead, Key& next);
  State intern(const Key& key);

  const Nfa& nfa_;
  const EquivalenceClasses& alphabet_;
  const ClassTable& classes_;
  Direction direction_;
  std::size_t stride_;
  std::vector<State> table_;
  std::vector<State> starts_;
  std::unordered_map<Key, State> states_;
  std::vector<const Key*> keys_;
  std::size_t memory_bytes_ = 0;
  std::vector<std::uint64_t> visited_;  // by address: the transition that last reached it
  std::uint64_t transition_ = 0;
  struct Visit {
    Address address;
    Address parent;
  };
  std::vector<Visit> pending_;
  std::vector<Address> parents_;  // by address, in the latest transition that reached it
  std::vector<Address> exits_;    // of the latest `follow`: what consumed, and what matched
  std::vector<std::uint32_t> saved_slots_;
};

}  // namespace harrow::regex
