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
      : pipeline_(choice), dropped_(operation.recipe.dropped), write_(make_writer(operation.recipe)) {}

  std::size_t batch_bytes() const override { return pipeline_.batch_bytes(); }
  void run(const Batch& batch, ArrayData& result) override {
    MatchTable& table = pipeline_.run(batch);
    const Stage stage("write", batch.bytes(), batch.rows);
    if (dropped_.any()) table.drop_empty(dropped_, batch);
    write_(batch, table, result);
  }

 private:
  Pipeline pipeline_;
  DroppedMatches dropped_;
  Writer write_;
};

Choice choose_for(const Program& program, const Operation& operation, Device device) {
  for (const std::uint32_t group : operation.query.groups) check_exact(program.syntax(), group);
  return choose(program, operation.anchoring, operation.query, device, preferred_matcher());
}

}  // namespace

Array dispatch(const Program& program, const Operation& operation, const columns::Source& source,
               Device device, Shape shape, RowTally* tally) {
  Choice choice = choose_for(program, operation, resolve_device(device, source.place.device));
  choice.tally = tally;
  const auto on_cpu = [&] { return std::make_unique<PatternWorker>(choice, operation); };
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
