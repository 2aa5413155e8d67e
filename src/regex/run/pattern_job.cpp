#include "regex/cuda/launch/results.hpp"
#include "regex/meta/pipeline.hpp"
#include "regex/meta/settings.hpp"
#include "regex/ops/writer.hpp"
#include "regex/run/dispatcher.hpp"
#include "regex/run/explain.hpp"

namespace harrow::regex {
namespace {

class PatternWorker final : public BatchWorker {
 public:
  PatternWorker(const Choice& choice, const Operation& operation)
      : choice_(choice),
        recipe_(operation.recipe),
        pipeline_(choice),
        write_(make_writer(recipe_)) {}

  std::size_t batch_bytes() const override { return pipeline_.batch_bytes(); }

  /// The other writers read where rows begin. A gap must not use up a budget of steps.
  bool allows_gaps() const override {
    using enum Recipe::Kind;
    return choice_.plan->syntax().is_read.empty() &&
           (recipe_.kind == kPresence || recipe_.kind == kCount || recipe_.kind == kFirstGroups ||
            recipe_.kind == kAllGroups);
  }

  void run(const Batch& batch, ArrayData& result) override {
    const bool has_gaps = batch.gap_offsets != nullptr;
    const Batch searched = has_gaps ? batch.with_gaps_as_rows() : batch;
    MatchTable& table = pipeline_.run(searched);
    const Stage stage("write", batch.bytes(), batch.rows);
    if (recipe_.dropped.any()) table.drop_empty(recipe_.dropped, searched);
    if (has_gaps) table.drop_gaps();
    if (has_gaps && choice_.plan->facts().nullable) table.drop_null_rows(batch);
    write_(batch, table, result);
  }

 private:
  const Choice& choice_;
  const Recipe& recipe_;
  Pipeline pipeline_;
  Writer write_;
};

}  // namespace

Choice choose_for(const Program& program, const Operation& operation, Device device) {
  for (const std::uint32_t group : operation.query.groups) check_exact(program.syntax(), group);
  return choose(program, operation.anchoring, operation.query, device, preferred_matcher());
}

std::unique_ptr<BatchWorker> make_pattern_worker(const Choice& choice, const Operation& operation) {
  return std::make_unique<PatternWorker>(choice, operation);
}

Array dispatch(const Program& program, const Operation& operation, const columns::Source& source,
               Device device, Shape shape, RowTally* tally) {
  Choice choice = choose_for(program, operation, resolve_device(device, source.place.device));
  choice.tally = tally;
  const auto on_cpu = [&] { return make_pattern_worker(choice, operation); };
  const auto on_device = [&](const cuda::Stream& stream) -> DeviceWorker {
    return [&, search = std::make_shared<cuda::DeviceSearch>(stream, choice)](
               const cuda::SurveyedRows& rows) {
      return write_result(stream, operation.recipe, operation.result, rows, search->run(rows));
    };
  };
  return run_job(
      {operation.name, choice.device, operation.result, program.limits(), on_cpu, on_device},
      source, shape);
}

std::string explain(const Program& program, const Operation& operation, Device device) {
  return describe(choose_for(program, operation, resolve_device(device)));
}

}  // namespace harrow::regex
