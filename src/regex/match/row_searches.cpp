// The backtracker and the counters as matchers on the host.
#include "regex/match/counted_search.hpp"
#include "regex/match/growing_scratch.hpp"
#include "regex/match/matcher.hpp"

namespace harrow::regex {
namespace {

/// Fills a table from searches of one row after another.
class MatchRecorder {
 public:
  MatchRecorder(const Query& query, const Batch& batch, MatchTable& table)
      : query_(query), batch_(batch), table_(table) {}

  /// A row with trouble gets no match.
  template <class Search>
  Trouble search_row(Search& search, std::uint32_t row) {
    const std::uint32_t begin = batch_.offsets[row];
    const PlainText text{batch_.text + begin, batch_.offsets[row + 1] - begin};
    const std::size_t earlier = matches_;
    const Trouble trouble = search.search(text, [&](std::uint32_t start, std::uint32_t end) {
      ++table_.counts()[row];
      if (query_.wants_spans()) record(search, begin, {start, end});
      return query_.wants_all();
    });
    if (trouble != Trouble::kNone) {
      table_.counts()[row] = 0;
      table_.resize(matches_ = earlier);
    }
    return trouble;
  }

  template <class Search>
  void search_or_defer(Search& search, RowList& deferred) {
    for (std::uint32_t row = 0; row < batch_.rows; ++row) {
      if (search_row(search, row) != Trouble::kNone) deferred.push_back(row);
    }
    finish();
  }

  void finish() { table_.resize(matches_); }

 private:
  template <class Search>
  void record(const Search& search, std::uint32_t begin, Span match) {
    // Growing a table of many groups costs more than a short row's search, so it is done seldom.
    if (matches_ == table_.size()) table_.resize(matches_ + matches_ / 2 + kMatchesAtOnce);
    for (std::uint32_t column = 0; column <= query_.groups.size(); ++column) {
      const Span span = column == 0 ? match : search.group(query_.groups[column - 1]);
      if (span.end != kUnset)
        table_.spans(column)[matches_] = Span{begin + span.start, begin + span.end};
    }
    ++matches_;
  }

  static constexpr std::size_t kMatchesAtOnce = 32;

  const Query& query_;
  const Batch& batch_;
  MatchTable& table_;
  std::size_t matches_ = 0;
};

class Backtracker final : public Matcher {
 public:
  Backtracker(const Plan& plan, const Query& query)
      : machine_(plan.machine(kInPlace)),
        query_(query),
        scratch_(machine_),
        search_(machine_, scratch_) {}

  Outcome run(const Batch& batch, MatchTable& table, RowList& /*deferred*/) override {
    MatchRecorder recorder(query_, batch, table);
    for (std::uint32_t row = 0; row < batch.rows; ++row) {
      if (const Trouble trouble = recorder.search_row(search_, row); trouble != Trouble::kNone)
        throw RowTrouble(trouble, row);
    }
    recorder.finish();
    return Outcome::kAnswered;
  }

 private:
  Machine machine_;
  const Query& query_;
  GrowingScratch scratch_;
  PathSearch<PlainText, GrowingScratch> search_;
};

/// The counters visit every state at every character, where the backtracker mostly visits a few. So
/// it may try a row first, for as many steps as they would take.
class BacktrackerTrial final : public Matcher {
 public:
  BacktrackerTrial(const Plan& plan, const Query& query)
      : machine_(plan.machine(kInPlace)),
        query_(query),
        steps_per_byte_(plan.counters()->states.size()),
        scratch_(machine_, kMostBytes),
        search_(machine_, scratch_) {}

  Outcome run(const Batch& batch, MatchTable& table, RowList& deferred) override {
    MatchRecorder(query_, batch, table).search_or_defer(*this, deferred);
    return Outcome::kAnswered;
  }

  template <class Found>
  Trouble search(const PlainText& text, Found&& found) {
    search_.resume_row(text, {.steps_left = steps_per_byte_ * (text.size + 1)});
    return find_matches(search_, text, machine_.is_anchored, found);
  }
  Span group(std::uint32_t number) const { return search_.group(number); }

 private:
  static constexpr std::size_t kMostBytes = std::size_t{16} << 20;

  Machine machine_;
  const Query& query_;
  std::int64_t steps_per_byte_;
  GrowingScratch scratch_;
  PathSearch<PlainText, GrowingScratch> search_;
};

class Counters final : public Matcher {
 public:
  Counters(const Plan& plan, const Query& query)
      : machine_(plan.counter_machine(kInPlace)),
        query_(query),
        scratch_(machine_.backtracker),
        search_(machine_, scratch_) {
    // Where the outlines do not do, the backtracker's jumps are faster than a bit for each count.
    if (plan.facts().has_long_count && !plan.facts().has_count_without_jumps)
      machine_.bit_words = 0;
  }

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

std::unique_ptr<Matcher> make_backtracker(const Plan& plan, const Query& query) {
  return std::make_unique<Backtracker>(plan, query);
}

std::unique_ptr<Matcher> make_backtracker_trial(const Plan& plan, const Query& query) {
  return std::make_unique<BacktrackerTrial>(plan, query);
}

std::optional<Refusal> refuse_counters(const Plan& plan, const Query& /*query*/) {
  if (!plan.counters()) return plan.counters().refusal();
  return std::nullopt;
}

std::unique_ptr<Matcher> make_counters(const Plan& plan, const Query& query) {
  return std::make_unique<Counters>(plan, query);
}

}  // namespace harrow::regex
