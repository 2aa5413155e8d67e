#include "regex/engines/backtrack/backtrack_matcher.hpp"

#include "regex/engines/backtrack/growing_scratch.hpp"
#include "regex/engines/backtrack/subroutines.hpp"
#include "regex/matches/match_recorder.hpp"

namespace harrow::regex {
namespace {

class BacktrackMatcher final : public Matcher {
 public:
  BacktrackMatcher(const Machine& machine, std::optional<StartFilter> filter, const Query& query)
      : machine_(machine),
        filter_(std::move(filter)),
        query_(query),
        scratch_(machine_),
        search_(machine_, scratch_) {}

  Outcome run(const Batch& batch, MatchTable& table, RowList& /*deferred*/) override {
    MatchRecorder recorder(query_, batch, table);
    for (std::uint32_t row = 0; row < batch.rows; ++row) {
      if (const MatchError error = recorder.search_row(*this, row); error != MatchError::kNone)
        throw RowError(error, row);
    }
    recorder.finish();
    return Outcome::kAnswered;
  }

  template <class Found>
  MatchError search(const PlainText& text, Found&& found) {
    if (!filter_) return search_.search(text, found);
    search_.begin_row(text);
    // No match of such a pattern is empty.
    for (std::uint32_t at = filter_->next_start(text, 0); at != kUnset;) {
      const std::uint32_t end = search_.match_at(at, 0);
      if (end == kUnset ? search_.error() != MatchError::kNone : !found(at, end)) break;
      at = filter_->next_start(text, end != kUnset ? end : at + character_at(text, at).length);
    }
    return search_.error();
  }
  Span group(std::uint32_t number) const { return search_.group(number); }

 private:
  Machine machine_;
  std::optional<StartFilter> filter_;
  const Query& query_;
  GrowingScratch scratch_;
  Backtracker<PlainText, GrowingScratch> search_;
};

/// The counters visit every state at every character, where the backtracker mostly visits a few. So
/// it may try a row first, for as many steps as they would take.
class BacktrackerTrial final : public Matcher {
 public:
  BacktrackerTrial(const Machine& machine, std::int64_t steps_per_byte, const Query& query)
      : machine_(machine),
        query_(query),
        steps_per_byte_(steps_per_byte),
        scratch_(machine_, kMostBytes),
        search_(machine_, scratch_) {}

  Outcome run(const Batch& batch, MatchTable& table, RowList& deferred) override {
    MatchRecorder(query_, batch, table).search_or_defer(*this, deferred);
    return Outcome::kAnswered;
  }

  template <class Found>
  MatchError search(const PlainText& text, Found&& found) {
    search_.resume_row(text, {.steps_left = steps_per_byte_ * (text.size + 1)});
    return find_matches(search_, text, machine_, found);
  }
  Span group(std::uint32_t number) const { return search_.group(number); }

 private:
  static constexpr std::size_t kMostBytes = std::size_t{16} << 20;

  Machine machine_;
  const Query& query_;
  std::int64_t steps_per_byte_;
  GrowingScratch scratch_;
  Backtracker<PlainText, GrowingScratch> search_;
};

}  // namespace

std::unique_ptr<Matcher> make_backtracker(const Machine& machine, std::optional<StartFilter> filter,
                                          const Query& query) {
  return std::make_unique<BacktrackMatcher>(machine, std::move(filter), query);
}

std::unique_ptr<Matcher> make_backtracker_trial(const Machine& machine, std::int64_t steps_per_byte,
                                                const Query& query) {
  return std::make_unique<BacktrackerTrial>(machine, steps_per_byte, query);
}

}  // namespace harrow::regex
