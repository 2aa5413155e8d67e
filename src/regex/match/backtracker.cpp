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
    for (std::uint32_t row = 0; row < batch.rows; ++row) {
      const std::uint32_t begin = batch.offsets[row];
      const PlainText text{batch.text + begin, batch.offsets[row + 1] - begin};
      const Trouble trouble = search_.search(text, [&](std::uint32_t start, std::uint32_t end) {
        table.add_match(row, {begin + start, begin + end});
        record_groups(begin, table);
        return query_.wants_all();
      });
      if (trouble != Trouble::kNone) throw RowTrouble(trouble, row);
    }
    return Outcome::kAnswered;
  }

 private:
  void record_groups(std::uint32_t begin, MatchTable& table) const {
    for (const std::uint32_t group : query_.groups) {
      const Span span = search_.group(group);
      if (span.end == kUnset) continue;
      table.spans(table.column_of(group))[table.size() - 1] =
          Span{begin + span.start, begin + span.end};
    }
  }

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
