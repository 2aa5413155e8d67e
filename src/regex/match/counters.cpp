// Written out, `(\w+ ?){1,5000};` has a path in each of its 5,000 copies at once, since its body
// can split the same text in many ways. Here there is one copy. A backward pass finds, for each
// state and position, after how many more iterations a match can follow. A forward walk then
// counts, and at each choice takes the first way that can end with a count within the bounds. That
// is `re`'s path, and no step depends on the size of the count.
//
// The sets of counts may hold too many, but never too few. So a walk that arrives is right, and one
// that finds no way on leaves the row to the next matcher. That takes a repeat with a least and a
// greatest count, and a text for which the possible counts have uneven gaps.
#include <algorithm>
#include <vector>

#include "regex/match/counts_ahead.hpp"
#include "regex/match/matcher.hpp"

namespace harrow::regex {
namespace {

class Counters final : public Matcher {
 public:
  Counters(const Plan& plan, const Query& query)
      : plan_(*plan.counters()),
        query_(query),
        ahead_(plan),
        slots_(2 * (plan.syntax().group_names.size() + 1)) {}

  Outcome run(const Batch& batch, MatchTable& table, RowList& deferred) override {
    for (std::uint32_t row = 0; row < batch.rows; ++row) {
      if (search(batch, row, table)) continue;
      table.drop_matches(row);
      deferred.push_back(row);
    }
    return Outcome::kAnswered;
  }

 private:
  /// Returns false if it cannot tell.
  bool search(const Batch& batch, std::uint32_t row, MatchTable& table) {
    const std::uint32_t begin = batch.offsets[row];
    const std::uint32_t size = batch.offsets[row + 1] - begin;
    if (!ahead_.open({batch.text + begin, size})) return false;
    while (true) {
      while (ahead_[plan_.start].empty()) {
        if (ahead_.position() == size) return true;
        ahead_.advance();
      }
      const std::uint32_t start = ahead_.position();
      if (!walk()) return false;
      table.add_match(row, {begin + start, begin + ahead_.position()});
      record_groups(begin, table);
      if (!query_.wants_all()) return true;
      if (ahead_.position() == start) ahead_.forbid_match_here();
    }
  }

  /// Takes the cursor to the end of the match that starts at it. Returns false at a dead end.
  bool walk() {
    using Kind = CounterState::Kind;
    std::ranges::fill(slots_, kUnset);
    // The bounds on the iterations that are still to begin.
    std::int64_t least = 0;
    std::int64_t most = 0;
    for (Address address = plan_.start;;) {
      const CounterState& state = plan_.states[address];
      address = state.next;
      switch (state.kind) {
        case Kind::kMatch: return true;
        case Kind::kClass: ahead_.advance(); break;
        case Kind::kSplit:
          if (ahead_[address].may_have_one_of(least, most)) break;
          address = state.other;
          if (!ahead_[address].may_have_one_of(least, most)) return false;
          break;
        case Kind::kSave: slots_[state.index] = ahead_.position(); break;
        case Kind::kEnter:
        case Kind::kLeave:
          least = state.min;
          most = state.max;
          break;
        case Kind::kIterate:
          --least;
          --most;
          break;
        default: break;  // a condition, which the sets have taken into account
      }
    }
  }

  void record_groups(std::uint32_t begin, MatchTable& table) const {
    for (std::uint32_t column = 1; column < table.column_count(); ++column) {
      const std::size_t slot = std::size_t{2} * query_.groups[column - 1];
      if (slot >= slots_.size() || slots_[slot + 1] == kUnset) continue;
      table.spans(column)[table.size() - 1] = Span{begin + slots_[slot], begin + slots_[slot + 1]};
    }
  }

  const CounterPlan& plan_;
  const Query& query_;
  CountsAhead ahead_;
  std::vector<std::uint32_t> slots_;
};

}  // namespace

std::optional<Refusal> refuse_counters(const Plan& plan, const Query& /*query*/) {
  if (!plan.counters()) return plan.counters().refusal();
  return std::nullopt;
}

std::unique_ptr<Matcher> make_counters(const Plan& plan, const Query& query) {
  return std::make_unique<Counters>(plan, query);
}

}  // namespace harrow::regex
