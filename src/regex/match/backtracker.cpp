// The backtracker as a matcher on the host.
#include "regex/match/growing_scratch.hpp"
#include "regex/match/matcher.hpp"
#include "regex/match/path_search_routines.hpp"

namespace harrow::regex {
namespace {

class Backtracker final : public Matcher {
 public:
  Backtracker(const Plan& plan, const Query& query)
      : machine_(plan.machine(kInPlace)),
        query_(query),
        scratch_(machine_),
        search_(machine_, scratch_) {}

  Outcome run(const Batch& batch, MatchTable& table, RowList& /*deferred*/) override {
    matches_ = 0;
    for (std::uint32_t row = 0; row < batch.rows; ++row) {
      const std::uint32_t begin = batch.offsets[row];
      const PlainText text{batch.text + begin, batch.offsets[row + 1] - begin};
      const Trouble trouble = search_.search(text, [&](std::uint32_t start, std::uint32_t end) {
        ++table.counts()[row];
        if (query_.wants_spans()) record(begin, {start, end}, table);
        return query_.wants_all();
      });
      if (trouble != Trouble::kNone) throw RowTrouble(trouble, row);
    }
    table.resize(matches_);
    return Outcome::kAnswered;
  }

 private:
  void record(std::uint32_t begin, Span match, MatchTable& table) {
    // Growing a table of many groups costs more than a short row's search, so it is done seldom.
    if (matches_ == table.size()) table.resize(matches_ + matches_ / 2 + kMatchesAtOnce);
    for (std::uint32_t column = 0; column <= query_.groups.size(); ++column) {
      const Span span = column == 0 ? match : search_.group(query_.groups[column - 1]);
      if (span.end != kUnset)
        table.spans(column)[matches_] = Span{begin + span.start, begin + span.end};
    }
    ++matches_;
  }

  static constexpr std::size_t kMatchesAtOnce = 32;

  std::size_t matches_ = 0;
  Machine machine_;
  const Query& query_;
  GrowingScratch scratch_;
  PathSearch<PlainText, GrowingScratch> search_;
};

}  // namespace

std::unique_ptr<Matcher> make_backtracker(const Plan& plan, const Query& query) {
  return std::make_unique<Backtracker>(plan, query);
}

}  // namespace harrow::regex
