#include "regex/engines/counters/counter_matcher.hpp"

#include "regex/engines/backtrack/growing_scratch.hpp"
#include "regex/engines/counters/counted_search.hpp"
#include "regex/matches/match_recorder.hpp"

namespace harrow::regex {
namespace {

class Counters final : public Matcher {
 public:
  Counters(const CounterMachine& machine, const Query& query)
      : machine_(machine),
        query_(query),
        scratch_(machine_.backtracker),
        search_(machine_, scratch_) {}

  Outcome run(const Batch& batch, MatchTable& table, RowList& deferred) override {
    MatchRecorder(query_, batch, table).search_or_defer(search_, deferred);
    return Outcome::kAnswered;
  }

 private:
  CounterMachine machine_;
  const Query& query_;
  GrowingScratch scratch_;
  CountedSearch<PlainText, GrowingScratch> search_;
};

}  // namespace

std::unique_ptr<Matcher> make_counters(const CounterMachine& machine, const Query& query) {
  return std::make_unique<Counters>(machine, query);
}

}  // namespace harrow::regex
