// Most extraction patterns match on the first path that a backtracker would try. This matcher tries
// only that path, on all rows at once, and defers the rows where that proves nothing.
#include "regex/match/matcher.hpp"
#include "regex/simd/first_path.hpp"

namespace harrow::regex {
namespace {

class StepProgram final : public Matcher {
 public:
  explicit StepProgram(const Plan& plan) : plan_(plan), steps_(*plan.steps()) {}

  Outcome run(const Batch& batch, MatchTable& table, RowList& deferred) override {
    const std::uint32_t rows = batch.rows;
    Lane* lanes = lanes_.resize(2 * rows);
    for (std::uint32_t row = 0; row < rows; ++row) {
      lanes[row] = {batch.offsets[row], batch.offsets[row + 1], row, row};
    }
    std::uint8_t* doubted = doubted_.assign(rows, 0);
    table.resize(rows);
    decoded_characters_ = 0;
    const std::size_t matches =
        follow_first_path({steps_, plan_.syntax(), batch, plan_.facts().anchored, lanes + rows,
                           doubted, entries_, table, decoded_characters_},
                          {lanes, rows});

    std::uint32_t* counts = table.counts().data();
    for (const Lane& lane : std::span(lanes, matches)) counts[lane.row] = 1;
    if (matches == rows) return Outcome::kAnswered;
    std::uint32_t* matched = matched_.resize(rows);
    std::uint32_t* unsure = deferred.resize(rows);
    for (std::uint32_t row = 0; row < rows; ++row) {
      *matched = *unsure = row;
      matched += counts[row];
      unsure += doubted[row] & ~counts[row];
    }
    deferred.resize(unsure - deferred.data());
    table.select({matched_.data(), matches});
    return Outcome::kAnswered;
  }

  Effort effort() const override { return {.decoded_characters = decoded_characters_}; }

 private:
  const Plan& plan_;
  const StepPlan& steps_;
  columns::Buffer<Lane> lanes_;
  columns::Buffer<std::uint8_t> doubted_;
  columns::Buffer<ArmEntry> entries_;
  RowList matched_;
  std::size_t decoded_characters_ = 0;
};

}  // namespace

std::optional<Refusal> refuse_step_program(const Plan& plan, const Query& query) {
  if (query.wants_all()) return Refusal{"it finds only the first match of a row"};
  if (plan.facts().has_empty_loop) return Refusal{"a loop's body can match nothing"};
  if (!plan.steps()) return plan.steps().refusal();
  if (!plan.steps()->looks_plainly)
    return Refusal{"a lookaround has more than literals and classes"};
  return std::nullopt;
}

std::unique_ptr<Matcher> make_step_program(const Plan& plan, const Query& /*query*/) {
  return std::make_unique<StepProgram>(plan);
}

}  // namespace harrow::regex
