#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <functional>
#include <sstream>

#include "harrow/layout/array.hpp"
#include "stream/host.hpp"
#include "stream/measure.hpp"
#include "stream/run.hpp"

namespace harrow::stream {
namespace {

using testing::HasSubstr;

// Small whole numbers, different in each element, which show a wrong index and sum exactly.
Triple<double> start_of(std::size_t i) { return {1.0 + i % 97, 2.0 + i % 13, 5.0 * (i % 7)}; }

struct Outcome {
  std::vector<Triple<double>> triples;
  double sum = 0;
};

Outcome by_definition(Kernel kernel, std::size_t size, std::size_t capacity) {
  Outcome outcome;
  for (std::size_t i = 0; i < capacity; ++i) {
    auto& [a, b, c] = outcome.triples.emplace_back(start_of(i));
    if (i >= size) continue;
    switch (kernel) {
      case Kernel::kCopy: c = a; break;
      case Kernel::kMul: b = 0.4 * c; break;
      case Kernel::kAdd: c = a + b; break;
      case Kernel::kTriad: a = b + 0.4 * c; break;
      case Kernel::kNstream: a += b + 0.4 * c; break;
      case Kernel::kDot: outcome.sum += a * b; break;
      case Kernel::kRead: outcome.sum += a; break;
    }
  }
  return outcome;
}

template <class T, Layout kLayout>
Outcome by_kernel(CpuKernel function, std::size_t size, std::size_t capacity) {
  auto triples = layout::allocate<Triple<T>, LayoutType<kLayout>>(capacity);
  for (std::size_t i = 0; i < capacity; ++i) {
    const auto [a, b, c] = start_of(i);
    triples[i] = {static_cast<T>(a), static_cast<T>(b), static_cast<T>(c)};
  }
  Arrays arrays = arrays_of(triples.view());
  arrays.size = size;
  Outcome outcome{{}, function(arrays)};
  for (const Triple<T> triple : triples) outcome.triples.push_back({triple.a, triple.b, triple.c});
  return outcome;
}

void expect_kernel_is_right(Kernel kernel, Code code, Precision precision, Layout layout,
                            InstructionSet set) {
  for (const std::size_t size : {1, 31, 64, 333}) {
    for (const auto stores : {layout::Stores::kCached, layout::Stores::kStreaming}) {
      const CpuKernel function = cpu_kernel(kernel, code, precision, layout, stores, set);
      const Outcome expected = by_definition(kernel, size, size + 70);
      const Outcome actual = with_types(precision, layout, [&]<class T, class L>(T, L) {
        return by_kernel<T, L::value>(function, size, size + 70);
      });
      ASSERT_EQ(actual.sum, expected.sum) << size;
      for (std::size_t i = 0; i < size + 70; ++i) {
        const auto& [a, b, c] = actual.triples[i];
        const auto& want = expected.triples[i];
        ASSERT_LT(std::abs(a - want.a) + std::abs(b - want.b) + std::abs(c - want.c), 1e-4)
            << "element " << i << " of " << size
            << (stores == layout::Stores::kStreaming ? ", streaming" : "");
      }
    }
  }
}

TEST(CpuKernels, MatchTheirDefinitionsOnEveryInstructionSet) {
  for (const InstructionSet set : supported_instruction_sets()) {
    for (const KernelInfo& each : kKernels) {
      for (const Layout layout : kLayouts) {
        SCOPED_TRACE(testing::Message() << name(set) << ' ' << each.name << ' ' << name(layout));
        for (const Precision precision : {Precision::kDouble, Precision::kFloat}) {
          for (const Code code : {Code::kView, Code::kRaw}) {
            expect_kernel_is_right(each.kernel, code, precision, layout, set);
          }
        }
      }
    }
  }
}

TEST(Timing, DropsTheFirstRepetition) {
  const Timing timing = summarize(Kernel::kCopy, {0.5, 3, 1, 2});
  EXPECT_EQ(timing.least, 1);
  EXPECT_EQ(timing.greatest, 3);
  EXPECT_EQ(timing.mean, 2);
}

TEST(Timing, ComparesByATypicalUndisturbedRound) {
  const Round round =
      typical_round({{1, 1}, {90, 10}, {11, 10}, {5, 10}, {10, 70}, {12, 10}, {80, 80}});
  EXPECT_EQ(round.view_seconds, 11);
  EXPECT_EQ(round.raw_seconds, 10);
}

struct Faults {
  std::function<bool(Kernel, Code)> skips = [](Kernel, Code) { return false; };
  double sum_factor = 1;
  std::optional<double> stray_value;
};

// The CPU, made to go wrong.
class FaultyDevice : public Device {
 public:
  explicit FaultyDevice(Faults faults) : faults_(std::move(faults)) {}
  std::string description() const override { return "faulty"; }
  std::size_t cache_bytes() const override { return 24; }
  std::unique_ptr<Workload> allocate(const Problem& problem) override {
    return std::make_unique<FaultyWorkload>(cpu_->allocate(problem), faults_);
  }

 private:
  struct FaultyWorkload : Workload {
    std::unique_ptr<Workload> real;
    Faults faults;

    FaultyWorkload(std::unique_ptr<Workload> workload, Faults chosen)
        : real(std::move(workload)), faults(std::move(chosen)) {}
    void reset() override { real->reset(); }
    double run(Kernel kernel, Code code, std::size_t times) override {
      return faults.skips(kernel, code) ? 0 : faults.sum_factor * real->run(kernel, code, times);
    }
    Triple<Spread> inspect() override {
      Triple<Spread> spreads = real->inspect();
      if (faults.stray_value) spreads.b.include(*faults.stray_value);
      return spreads;
    }
  };

  Faults faults_;
  std::unique_ptr<Device> cpu_ = open_cpu({.threads = 1});
};

// What a run says on its error stream. It must exit with 1 exactly if it says anything.
std::string complaints(const Faults& faults, std::vector<Layout> compared = {}) {
  Options options{.problem = {.elements = 100}, .repetitions = 3};
  options.compared_layouts = std::move(compared);
  for (const KernelInfo& each : kKernels) options.kernels.push_back(each.kernel);
  FaultyDevice device(faults);
  std::ostringstream out;
  std::ostringstream errors;
  const int status = run(device, options, out, errors);
  EXPECT_EQ(status, errors.str().empty() ? 0 : 1);
  return errors.str();
}

TEST(Validation, CatchesAWrongSumAndASingleWrongElement) {
  EXPECT_EQ(complaints({}), "");
  EXPECT_THAT(complaints({.sum_factor = 1 + 1e-9}), HasSubstr("Validation failed: Dot gave"));
  EXPECT_THAT(complaints({.stray_value = 0.2}), HasSubstr("Validation failed: b[] holds"));
  EXPECT_THAT(complaints({.stray_value = NAN}), HasSubstr("nan"));
}

TEST(Validation, CatchesAnyKernelThatDoesNothing) {
  for (const KernelInfo& each : kKernels) {
    SCOPED_TRACE(each.name);
    EXPECT_NE(complaints({[&](Kernel kernel, Code) { return kernel == each.kernel; }}), "");
    const auto skips_raw = [&](Kernel kernel, Code code) {
      return kernel == each.kernel && code == Code::kRaw;
    };
    EXPECT_THAT(complaints({skips_raw}, {Layout::kAos}), HasSubstr("(raw code, aos"));
  }
}

TEST(AvailableMemory, IsTheLeastOfTheSystemsAndEachControlGroups) {
  std::string folder = testing::TempDir() + "harrow-XXXXXX";
  const std::filesystem::path root = mkdtemp(folder.data());
  const auto write = [&](const char* file, const char* text) {
    std::filesystem::create_directories((root / file).parent_path());
    std::ofstream(root / file) << text;
  };
  write("proc/meminfo", "MemTotal: 900 kB\nMemAvailable:     100 kB\n");
  write("proc/self/cgroup", "0::/job/step\n");
  write("sys/fs/cgroup/job/step/memory.max", "max\n");
  EXPECT_EQ(available_memory(root), 102400U);
  write("sys/fs/cgroup/job/memory.max", "5000\n");
  write("sys/fs/cgroup/job/memory.stat", "anon 1000\nfile 3000\n");
  EXPECT_EQ(available_memory(root), 4000U);
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "300\n");
  EXPECT_EQ(available_memory(root), 300U);
  std::filesystem::remove_all(root);
}

}  // namespace
}  // namespace harrow::stream
