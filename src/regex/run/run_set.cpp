#include "regex/run/run_set.hpp"

#include "regex/cuda/launch/set_search.hpp"
#include "regex/meta/settings.hpp"
#include "regex/run/dispatcher.hpp"
#include "regex/syntax/stack_room.hpp"

namespace harrow::regex {
namespace {

class SetWorker final : public BatchWorker {
 public:
  SetWorker(const SetProgram& set, const SetOperation& operation)
      : set_(set), operation_(operation), matcher_(set, operation.query) {}

  std::size_t batch_bytes() const override { return SetMatcher::kBatchBytes; }
  void run(const columns::Batch& batch, columns::ArrayData& result) override {
    SetMatches& matches = matcher_.run(batch);
    const Stage stage("write", batch.bytes(), batch.rows);
    write_set_result(set_, operation_, batch, matches, result);
  }

 private:
  const SetProgram& set_;
  const SetOperation& operation_;
  SetMatcher matcher_;
};

}  // namespace

std::unique_ptr<BatchWorker> make_set_worker(const SetProgram& set, const SetOperation& operation) {
  return std::make_unique<SetWorker>(set, operation);
}

Array run_set(const SetProgram& set, const SetOperation& operation, const Column& column,
              Device device) {
  check_stack_room(set.tallest_tree());
  const auto on_cpu = [&] { return make_set_worker(set, operation); };
  const auto on_device = [&](const cuda::Stream& stream) {
    return make_set_worker(stream, set, operation);
  };
  return run_job({operation.name, resolve_device(device, column.source().place.device),
                  operation.result, set.limits(), on_cpu, on_device},
                 column.source());
}

}  // namespace harrow::regex
