// A forward state lists the NFA's threads in order of preference, and each thread came from the
// first in the state before that leads to it. So the path of a match can be followed back from its
// end through the states that the DFA passed, and a group's ends are the first saves met on the
// way. Only one window of states is kept: earlier ones are computed again from their first state.
#include "regex/engines/lazy_dfa/dfa_groups.hpp"

#include <bit>

namespace harrow::regex {
namespace {

constexpr std::size_t kWindowCharacters = 4096;
constexpr int kOriginBits = 11;

}  // namespace

GroupTracer::GroupTracer(const DfaText& text, const Query& query) : text_(text), query_(query) {}

/// Notes the state before each character, and returns the place after the last.
auto GroupTracer::read_window(LazyDfa& dfa, const DfaRow& row, Place place, const std::uint8_t* end)
    -> Place {
  State* states = window_.resize(kWindowCharacters);
  std::size_t count = 0;
  while (place.at < end && count < kWindowCharacters && place.state != LazyDfa::kMissing) {
    const DfaText::Read read = text_.after(place.at, row);
    states[count++] = place.state;
    place = {place.at + read.length, dfa.next(place.state, read.symbol)};
  }
  window_.resize(count);
  return place;
}

inline void GroupTracer::step_back(LazyDfa& dfa, State state, Symbol symbol,
                                   const std::uint8_t* at) {
  const std::uint32_t transition = (state & ~LazyDfa::kFlags) + symbol;
  const std::uint64_t key = std::uint64_t{transition} << 32 | thread_;
  Origin& origin = origins_[key * 0x9E3779B97F4A7C15 >> (64 - kOriginBits)];
  if (origin.key != key) [[unlikely]] {
    const LazyDfa::Origin found = dfa.origin_of(thread_, state, symbol);
    origin = {key, 0, found.thread};
    for (const std::uint32_t slot : found.slots) {
      const auto group = std::ranges::find(query_.groups, slot / 2);
      if (group != query_.groups.end())
        origin.slots |= std::uint64_t{1} << (2 * (group - query_.groups.begin()) + slot % 2);
    }
  }
  thread_ = origin.thread;
  for (std::uint64_t met = origin.slots & open_slots_; met != 0; met &= met - 1) {
    slots_[std::countr_zero(met)] = at;
  }
  open_slots_ &= ~origin.slots;
}

bool GroupTracer::trace(LazyDfa& dfa, const DfaRow& row, Match match) {
  origins_.resize(std::size_t{1} << kOriginBits);
  const auto empty_match =
      match.start == match.end ? LazyDfa::EmptyMatch::kAllowed : LazyDfa::EmptyMatch::kForbidden;
  Place place{match.start, dfa.start(text_.before(match.start, row).symbol, empty_match,
                                     LazyDfa::Search::kHereOnly)};
  window_starts_.clear();
  do {
    window_starts_.push_back(place);
    place = read_window(dfa, row, place, match.end);
    if (place.state == LazyDfa::kMissing) return false;
  } while (place.at < match.end);

  std::fill_n(slots_.begin(), 2 * query_.groups.size(), nullptr);
  open_slots_ = ~std::uint64_t{0} >> (64 - 2 * query_.groups.size());
  thread_ = LazyDfa::kMatchThread;
  const std::uint8_t* at = match.end;
  step_back(dfa, place.state, text_.after(at, row).symbol, at);
  while (true) {
    for (std::size_t i = window_.size(); i > 0 && open_slots_ != 0; --i) {
      const DfaText::Read read = text_.before(at, row);
      at -= read.length;
      step_back(dfa, window_[i - 1], read.symbol, at);
    }
    window_starts_.pop_back();
    if (window_starts_.empty() || open_slots_ == 0) return true;
    read_window(dfa, row, window_starts_.back(), match.end);
  }
}

}  // namespace harrow::regex
