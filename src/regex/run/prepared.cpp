#include "harrow/regex/prepared.hpp"

#include "base/thread_pool.hpp"
#include "regex/run/prepared_state.hpp"
#include "regex/run/request.hpp"
#include "regex/run/run_set.hpp"
#include "regex/syntax/stack_room.hpp"

namespace harrow {

Prepared::Prepared(const Pattern& pattern, Request request) : state_(std::make_shared<State>()) {
  const regex::Program& program = *pattern.program_;
  state_->limits = program.limits();
  state_->tree_height = program.syntax().root.height;
  regex::check_stack_room(state_->tree_height);
  // Binary columns take any replacement, so this fails only where every call would.
  operation_for(request, program.syntax(), {Encoding::kBinary});
  const bool makes_list = request.operation == "findall" || request.operation.ends_with("split");
  if (request.expand && makes_list) state_->shape = regex::Shape::kExpanded;
  state_->make_task = [kept = pattern.program_,
                       asked = std::move(request)](columns::TextType type) {
    const auto operation =
        std::make_shared<const regex::Operation>(operation_for(asked, kept->syntax(), type));
    const auto choice =
        std::make_shared<const regex::Choice>(choose_for(*kept, *operation, Device::kCpu));
    return State::Task{operation->name, operation->result.empty_like(),
                       [operation, choice] { return make_pattern_worker(*choice, *operation); }};
  };
}

Prepared::Prepared(const PatternSet& set, Request request) : state_(std::make_shared<State>()) {
  state_->limits = set.program().limits();
  state_->tree_height = set.program().tallest_tree();
  operation_for(request, set.program(), {Encoding::kBinary});
  state_->make_task = [set, asked = std::move(request)](columns::TextType type) {
    const regex::SetProgram& program = set.program();
    const auto operation =
        std::make_shared<const regex::SetOperation>(operation_for(asked, program, type));
    return State::Task{operation->name, operation->result.empty_like(),
                       [&program, operation] { return make_set_worker(program, *operation); }};
  };
}

Array Prepared::run(const Column& column, const Resources& resources) const {
  regex::check_stack_room(state_->tree_height);
  const State::Task& task = state_->task_for(column.source().type);
  const ThreadLimit limit(resources.threads);
  std::optional<columns::ArrayData> own_type;
  if (resources.allocator) own_type = task.result.empty_like(resources.allocator);
  return run_job({.name = task.name,
                  .device = Device::kCpu,
                  .result = own_type ? *own_type : task.result,
                  .limits = state_->limits,
                  .make_batch_worker = std::cref(task.make_worker),
                  .kept_workers = task.workers.get(),
                  .saw_non_ascii = resources.saw_non_ascii},
                 column.source(), state_->shape);
}

}  // namespace harrow
