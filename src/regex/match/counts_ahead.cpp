// The sets at one position follow from those at the next, so they are computed backwards, yet read
// forwards. To keep them all would take hundreds of bytes for each of the row's. So the first pass
// keeps only those at the borders of blocks, and a block is computed again when the cursor enters
// it. Memory then grows with the square root of the row's length.
#include "regex/match/counts_ahead.hpp"

#include <algorithm>
#include <cmath>

#include "regex/match/growing_scratch.hpp"
#include "regex/match/path_search_routines.hpp"

namespace harrow::regex {
namespace {

constexpr std::size_t kLeastBlockCharacters = 512;
constexpr std::size_t kMostBytes = std::size_t{64} << 20;

}  // namespace

/// Finds all the positions of a row at which a lookaround holds.
class CountsAhead::LookFinder {
 public:
  LookFinder(const Plan& whole, const Node& look)
      : plan_(whole.plan_for_part(look)), machine_(plan_.machine(kInPlace)), scratch_(machine_) {}

  bool search(PlainText text) {
    holds_.assign(std::size_t{text.size} + 1, false);
    const auto note = [&](std::uint32_t at, std::uint32_t /*end*/) {
      holds_[at] = true;
      return true;
    };
    return PathSearch<PlainText, GrowingScratch>(machine_, scratch_).search(text, note) ==
           Trouble::kNone;
  }
  bool holds_at(std::uint32_t at) const { return holds_[at]; }

 private:
  Plan plan_;
  Machine machine_;
  GrowingScratch scratch_;
  std::vector<bool> holds_;
};

CountsAhead::CountsAhead(const Plan& plan)
    : states_(plan.counters()->states),
      width_(states_.size()),
      classes_(plan.class_tables().view(kInPlace)) {
  for (const Node& look : plan.counters()->looks)
    looks_.push_back(std::make_unique<LookFinder>(plan, look));
}

CountsAhead::~CountsAhead() = default;

bool CountsAhead::open(PlainText text) {
  text_ = text;
  block_characters_ =
      std::max(kLeastBlockCharacters, static_cast<std::size_t>(std::sqrt(text.size)));
  const std::size_t lines = block_characters_ + 1;
  if (2 * lines * width_ * sizeof(CountSet) + looks_.size() * text.size / 8 > kMostBytes ||
      !std::ranges::all_of(looks_, [&](const auto& look) { return look->search(text); })) {
    return false;
  }
  sets_.resize(lines * width_);
  positions_.resize(lines);
  kept_sets_.clear();
  kept_positions_.clear();
  line_ = 0;
  positions_[0] = text.size;
  compute(0, 0, true);
  do {
    kept_sets_.append(sets_.span().subspan(line_ * width_, width_));
    kept_positions_.push_back(position());
    fill(kept_positions_.size() - 1);
  } while (position() > 0);
  return true;
}

void CountsAhead::forbid_match_here() {
  compute(line_, position() == text_.size ? 0 : character_at(text_, position()).point, false);
}

void CountsAhead::fill(std::size_t block) {
  block_ = block;
  std::copy_n(&kept_sets_[block * width_], width_, sets_.data());
  std::uint32_t at = positions_[0] = kept_positions_[block];
  for (line_ = 0; at > 0 && line_ < block_characters_;) {
    const Character character = character_before(text_, at);
    positions_[++line_] = at -= character.length;
    compute(line_, character.point, true);
  }
}

void CountsAhead::compute(std::size_t line, char32_t next_character, bool may_match) {
  using Kind = CounterState::Kind;
  const std::uint32_t at = positions_[line];
  CountSet* const here = &sets_[line * width_];
  const CountSet* const later = line == 0 ? nullptr : here - width_;
  const auto set_of = [&](const CounterState& state) -> CountSet {
    if (state.kind == Kind::kMatch) return may_match ? CountSet::zero() : CountSet{};
    if (state.kind == Kind::kClass) {
      const bool passes = later != nullptr && classes_.contains(state.index, next_character);
      return passes ? later[state.next] : CountSet{};
    }
    const CountSet& next = here[state.next];
    if (state.kind == Kind::kSplit) return next | here[state.other];
    if (next.empty()) return next;
    const auto only_if = [&](bool passes) { return passes ? next : CountSet{}; };
    switch (state.kind) {
      case Kind::kAssert: return only_if(classes_.holds_at(state.assertion, text_, at));
      case Kind::kPeek: return only_if(classes_.sees(state.index, state.look, text_, at));
      case Kind::kLook: return only_if(looks_[state.index]->holds_at(at));
      case Kind::kIterate: return next.raised(state.max);
      case Kind::kEnter:
        return next.may_have_one_of(state.min, state.max) ? CountSet::zero() : CountSet{};
      default: return next;
    }
  };
  for (std::size_t i = 0; i < width_; ++i) here[i] = set_of(states_[i]);
}

}  // namespace harrow::regex
