// The simulator itself, and faults that it injects into each call of an operation.
#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "harrow/regex/pattern.hpp"
#include "regex/cuda/runtime/simulator_controls.hpp"
#include "regex/cuda/simulator/fibers.hpp"

namespace harrow::regex::cuda {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr LaunchShape kShape{.grid = 2, .block = 64, .shared_bytes = 64};

void run(const SimulatedKernel& kernel) {
  std::minstd_rand random;
  simulate(kernel, Waiting::kPossible, kShape, random);
}

int wrong_neighbours(bool has_barrier) {
  int wrong = 0;
  run([&](SimulatedBlock& block) {
    block.shared()[block.thread()] = block.thread();
    if (has_barrier) block.barrier();
    if (block.thread() > 0 && block.shared()[block.thread() - 1] != block.thread() - 1) ++wrong;
  });
  return wrong;
}

TEST(Simulator, ShowsAMissingBarrier) {
  EXPECT_EQ(wrong_neighbours(true), 0);
  EXPECT_GT(wrong_neighbours(false), 0);
}

TEST(Simulator, ExchangesWithinEachWarp) {
  run([](SimulatedBlock& block) {
    EXPECT_EQ(block.ballot(block.thread() % 34 == 1), block.thread() < 32 ? 2U : 8U);
    EXPECT_EQ(block.shuffle(block.thread(), 5), block.thread() / 32 * 32 + 5);
  });
}

TEST(Simulator, ReportsABarrierThatSomeThreadsSkip) {
  const auto skips = [] {
    run([](SimulatedBlock& block) {
      if (block.thread() != 7) block.barrier();
    });
  };
  EXPECT_THAT(skips, ThrowsMessage<DeviceError>(HasSubstr("never come")));
  EXPECT_EQ(wrong_neighbours(true), 0);
}

class Faults : public testing::Test {
 protected:
  ~Faults() override {
    simulator_controls().memory_bytes = memory_bytes_;
    tuning::reset_launch_parameters();
    set_threads(0);
  }

  Column column_of(const std::vector<std::string>& rows) {
    for (const std::string& row : rows) offsets_.push_back(std::ssize(bytes_ += row));
    return {offsets_, bytes_};
  }

  /// Fails the first call to the device, then the second, and so on until the operation succeeds.
  static Array survive_each_fault(const std::function<Array()>& operation) {
    SimulatorControls& controls = simulator_controls();
    const std::int64_t in_use = controls.bytes_in_use;
    for (std::int64_t call = 1;; ++call) {
      controls.calls_until_fault = call;
      try {
        Array result = operation();
        EXPECT_GT(controls.calls_until_fault.exchange(0), 0)
            << "call " << call << " is not checked";
        EXPECT_GT(call, 30);
        return result;
      } catch (const DeviceError& error) {
        EXPECT_THAT(error.what(), HasSubstr("a simulated fault"));
        EXPECT_EQ(controls.bytes_in_use, in_use) << "after call " << call;
      }
    }
  }

 private:
  std::int64_t memory_bytes_ = simulator_controls().memory_bytes;
  std::vector<std::int64_t> offsets_{0};
  std::string bytes_;
};

TEST_F(Faults, LeakNothingFromAHostColumn) {
  const Column column = column_of({"abc", std::string(1100, '-') + "abd"});
  const Pattern pattern("(\\w+?)(c|bd)");  // only the backtracker finds the first row's groups
  const Array result =
      survive_each_fault([&] { return pattern.replace(column, "\\2\\1", {}, Device::kSimulated); });
  EXPECT_EQ(result.text(0), "cab");
}

TEST_F(Faults, LeakNothingFromADeviceColumn) {
  ArrowSchema schema;
  ArrowDeviceArray array;
  column_of({"a=1", "b=2"}).copy_to(Device::kSimulated).export_to(schema, array);
  const Array result = survive_each_fault(
      [&] { return Pattern("^(\\w)=").split(Column(schema, array), {.expand = true}); });
  EXPECT_EQ(result.device(), Device::kSimulated);
  EXPECT_THAT([&] { result.child(0).text(0); }, ThrowsMessage<Error>(HasSubstr("to_host")));
  EXPECT_EQ(result.to_host().child(2).text(1), "2");
  schema.release(&schema);
  array.array.release(&array.array);
}

TEST_F(Faults, AColumnLargerThanTheDevicePassesInChunks) {
  const Column column = column_of(std::vector<std::string>(1000, std::string(199, '-') + "7"));
  const auto count = [&] { return Pattern("\\d").count(column, Device::kSimulated); };
  simulator_controls().memory_bytes = 180'000;
  set_threads(1);
  EXPECT_THAT(count, ThrowsMessage<DeviceError>(HasSubstr("out of memory")));
  tuning::set_launch_parameter("chunk_bytes", 20'000);
  EXPECT_EQ(count().integer(999), 1);
  EXPECT_EQ(simulator_controls().bytes_in_use, 0);
}

}  // namespace
}  // namespace harrow::regex::cuda
