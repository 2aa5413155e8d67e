#pragma once

#include <cstddef>
#include <functional>

namespace harrow {

/// Calls `task` once with each index below `count`, on this thread and up to `threads - 1` others.
/// After a task throws, no more are started, and the error with the lowest index is rethrown.
/// Tasks with a lower index go on, unless it was this thread's `InterruptCheck` that threw.
/// Any number of threads may call this at once, and so may a task and a forked child.
void run_tasks(std::size_t count, std::size_t threads,
               const std::function<void(std::size_t)>& task);

/// While it lives, a count other than zero is what `threads` gives this thread and its tasks.
class ThreadLimit {
 public:
  explicit ThreadLimit(std::size_t count);
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;
  ~ThreadLimit();

  static std::size_t current();

 private:
  std::size_t outer_;
};

/// For long tasks to call now and then. Throws if the operation has been interrupted.
void stop_if_interrupted();

}  // namespace harrow
