// Most extraction patterns match on the first path that a backtracker would try. This matcher tries
// only that path, on all rows at once, and defers the rows where that proves nothing. It is
// speculative, so unlike RE2's one-pass engine it needs no proof that the pattern is unambiguous.
#include "regex/engines/steps/step_program.hpp"

#include "regex/engines/steps/first_path.hpp"

namespace harrow::regex {
namespace {

class StepProgram final : public Matcher {
 public:
  StepProgram(const StepPlan& steps, const Syntax& syntax, bool is_anchored)
      : steps_(steps), syntax_(syntax), is_anchored_(is_anchored) {}

  Outcome run(const Batch& batch, MatchTable& table, RowList& deferred) override {
    const std::uint32_t rows = batch.rows;
    Lane* lanes = lanes_.resize(2 * rows);
    for (std::uint32_t row = 0; row < rows; ++row) {
      lanes[row] = {batch.offsets[row], batch.offsets[row + 1], row, row};
    }
    std::uint8_t* undecided = undecided_.assign(rows, 0);
    table.resize(rows);
    decoded_characters_ = 0;
    const std::size_t matches =
        follow_first_path({steps_, syntax_, batch, is_anchored_, lanes + rows, undecided, entries_,
                           table, decoded_characters_},
                          {lanes, rows});

    std::uint32_t* counts = table.counts().data();
    for (const Lane& lane : std::span(lanes, matches)) counts[lane.row] = 1;
    if (matches == rows) return Outcome::kAnswered;
    std::uint32_t* matched = matched_.resize(rows);
    std::uint32_t* unsure = deferred.resize(rows);
    for (std::uint32_t row = 0; row < rows; ++row) {
      *matched = *unsure = row;
      matched += counts[row];
      unsure += undecided[row] & ~counts[row];
    }
    deferred.resize(unsure - deferred.data());
    table.select({matched_.data(), matches});
    return Outcome::kAnswered;
  }

  Effort effort() const override { return {.decoded_characters = decoded_characters_}; }

 private:
  const StepPlan& steps_;
  const Syntax& syntax_;
  bool is_anchored_;
  Buffer<Lane> lanes_;
  Buffer<std::uint8_t> undecided_;
  Buffer<ArmEntry> entries_;
  RowList matched_;
  std::size_t decoded_characters_ = 0;
};

}  // namespace

std::unique_ptr<Matcher> make_step_program(const StepPlan& steps, const Syntax& syntax,
                                           bool is_anchored) {
  return std::make_unique<StepProgram>(steps, syntax, is_anchored);
}

}  // namespace harrow::regex
