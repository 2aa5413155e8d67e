#include "base/mutex.hpp"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <future>
#include <thread>

namespace harrow::columns {
namespace {

TEST(Mutex, AForkWaitsForItsHolder) {
  Mutex outer;
  Mutex inner;
  bool is_finished = false;
  std::promise<void> holds;
  std::thread holder([&] {
    const std::scoped_lock lock(outer);
    holds.set_value();
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    const std::scoped_lock nested(inner);
    is_finished = true;
  });
  holds.get_future().wait();
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    const std::scoped_lock lock(outer);
    _exit(is_finished ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  holder.join();
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace harrow::columns
