#pragma once

#include <array>
#include <functional>

#include "base/expected.hpp"
#include "harrow/regex/prepared.hpp"
#include "regex/run/dispatcher.hpp"

namespace harrow {

struct Prepared::State {
  /// The operation for one type of text.
  struct Task {
    const char* name;
    columns::ArrayData result;
    std::function<std::unique_ptr<regex::BatchWorker>()> make_worker;  // owns what they refer to
    std::unique_ptr<Pool<regex::BatchWorker>> workers =
        std::make_unique<Pool<regex::BatchWorker>>();
  };

  const Task& task_for(columns::TextType type) const {
    return tasks[2 * static_cast<int>(type.encoding) + static_cast<int>(type.width)].get(
        [&] { return make_task(type); });
  }

  Limits limits;
  std::uint32_t tree_height = 0;
  regex::Shape shape = regex::Shape::kAsItIs;
  std::function<Task(columns::TextType)> make_task;  // owns the pattern
  std::array<Lazy<Task>, 4> tasks;
};

}  // namespace harrow
