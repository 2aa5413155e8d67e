#include "harrow/regex/pattern_set.hpp"

#include "regex/cuda/set_search.hpp"
#include "regex/dispatch/dispatcher.hpp"
#include "regex/dispatch/settings.hpp"
#include "regex/syntax/printable.hpp"
#include "regex/syntax/stack_room.hpp"

namespace harrow {
namespace {

using regex::SetOperation;
using regex::SetProgram;

class SetWorker final : public regex::BatchWorker {
 public:
  SetWorker(const SetProgram& set, const SetOperation& operation)
      : set_(set), operation_(operation), matcher_(set, operation.query) {}

  std::size_t batch_bytes() const override { return regex::SetMatcher::kBatchBytes; }
  void run(const columns::Batch& batch, columns::ArrayData& result) override {
    const regex::SetMatches& matches = matcher_.run(batch);
    const Stage stage("write", batch.bytes(), batch.rows);
    write_set_result(set_, operation_, batch, matches, result);
  }

 private:
  const SetProgram& set_;
  const SetOperation& operation_;
  regex::SetMatcher matcher_;
};

Array run(const SetProgram& set, const SetOperation& operation, const Column& column,
          Device device) {
  regex::check_stack_room(set.tallest_tree());
  const auto on_cpu = [&] { return std::make_unique<SetWorker>(set, operation); };
  const auto on_device = [&](const regex::cuda::Stream& stream) {
    return make_set_worker(stream, set, operation);
  };
  return regex::run_job(
      {operation.name, regex::resolve_device(device, column.source().place.device),
       operation.result, set.limits(), on_cpu, on_device},
      column.source());
}

}  // namespace

PatternSet::PatternSet(const std::vector<SetMember>& members, const Limits& limits)
    : program_(std::make_shared<const SetProgram>(members, limits)) {}

std::size_t PatternSet::size() const { return program_->size(); }

const std::vector<std::string>& PatternSet::group_names(std::size_t index) const {
  return (*program_)[index].syntax().group_names;
}

Array PatternSet::first(const Column& column, Device device) const {
  return run(*program_, regex::set_first_operation(), column, device);
}

Array PatternSet::which(const Column& column, Device device) const {
  return run(*program_, regex::set_which_operation(), column, device);
}

Array PatternSet::extract(const Column& column, Device device) const {
  return run(*program_, set_extract_operation(*program_, column.source().type), column, device);
}

Array PatternSet::spans(const Column& column, Device device) const {
  return run(*program_, regex::set_spans_operation(), column, device);
}

Array PatternSet::replace(const Column& column, const std::vector<std::string>& replacements,
                          const ReplaceOptions& options, Device device) const {
  return run(*program_,
             set_replace_operation(*program_, column.source().type, replacements, options), column,
             device);
}

std::string PatternSet::explain() const {
  const regex::Selector selector = program_->selector().view(regex::kInPlace);
  std::string text = "patterns: " + std::to_string(size()) +
                     "\nliterals in the scan: " + std::to_string(selector.atom_count) +
                     "\ntried on every row, as they need no literal: " +
                     std::to_string(selector.unconditional_count) + "\n";
  for (const std::uint32_t index :
       std::span(selector.unconditional, selector.unconditional_count)) {
    text +=
        "  " + std::to_string(index) + ": " + regex::printable((*program_)[index].pattern()) + "\n";
  }
  return text;
}

}  // namespace harrow
