#include "base/thread_pool.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <latch>
#include <stdexcept>
#include <vector>

namespace harrow::regex {
namespace {

TEST(ThreadPool, RunsEachTaskOnce) {
  std::vector<std::atomic<int>> runs(1000);
  run_tasks(runs.size(), 4, [&](std::size_t i) { ++runs[i]; });
  EXPECT_EQ(std::count(runs.begin(), runs.end(), 1), 1000);
}

TEST(ThreadPool, RunsTasksSideBySide) {
  std::latch all_started(3);
  run_tasks(3, 3, [&](std::size_t) { all_started.arrive_and_wait(); });
  EXPECT_TRUE(all_started.try_wait());
}

TEST(ThreadPool, RethrowsTheEarliestError) {
  const auto fail_from_five = [](std::size_t i) {
    if (i >= 5) throw std::runtime_error(std::to_string(i));
  };
  EXPECT_THAT([&] { run_tasks(100, 4, fail_from_five); },
              testing::ThrowsMessage<std::runtime_error>(testing::StrEq("5")));
}

}  // namespace
}  // namespace harrow::regex
