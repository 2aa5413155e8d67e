#include "stream/measure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <numeric>
#include <utility>

#include "stream/validation.hpp"

namespace harrow::stream {
namespace {

// A timed sample moves at least this much, so that the clock and the threads' start do not count.
constexpr std::size_t kSampleBytes = std::size_t{64} << 20;
// Short samples are cheap and noisy, so each repetition takes this many of them.
constexpr std::size_t kShortSamples = 8;

double seconds_of(auto work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Runs one version of every kernel once, in an order that leaves each of them a visible effect.
void validate(Workload& workload, const Problem& problem, Code code,
              std::vector<std::string>& failures) {
  workload.reset();
  Validator validator(problem);
  for (const KernelInfo& each : kKernels) {
    validator.follow(each.kernel, workload.run(each.kernel, code, 1));
  }
  for (const std::string& failure : validator.failures(workload.inspect())) {
    failures.push_back(fmt::format("{} ({} code, {}, {} elements)", failure,
                                   code == Code::kView ? "view" : "raw", name(problem.layout),
                                   problem.elements));
  }
}

Contest hold_contest(Workload& workload, const Problem& problem, Kernel kernel,
                     std::size_t repetitions) {
  const std::size_t bytes = 3 * problem.elements * size_of(problem.precision);
  const std::size_t passes = std::clamp<std::size_t>(kSampleBytes / bytes, 1, 4096);
  const std::size_t samples = repetitions * (passes > 1 ? kShortSamples : 1);
  const auto time = [&](Code code) {
    return seconds_of([&] { workload.run(kernel, code, passes); }) / passes;
  };
  std::vector<Round> rounds(samples);
  for (std::size_t i = 0; i < samples; ++i) {
    // They take turns to go first, so that neither always runs in the other's wake.
    if (i % 2 == 0) rounds[i].view_seconds = time(Code::kView);
    rounds[i].raw_seconds = time(Code::kRaw);
    if (i % 2 == 1) rounds[i].view_seconds = time(Code::kView);
  }
  return {kernel, problem, typical_round(std::move(rounds))};
}

}  // namespace

Timing summarize(Kernel kernel, const std::vector<double>& seconds) {
  const auto first = seconds.begin() + 1;
  const auto [least, greatest] = std::minmax_element(first, seconds.end());
  return {kernel, *least, *greatest,
          std::accumulate(first, seconds.end(), 0.0) / (seconds.size() - 1)};
}

// The two least times may come from different moments, and one lucky moment would then decide the
// ratio. Within a round, both versions meet the same machine.
Round typical_round(std::vector<Round> rounds) {
  rounds.erase(rounds.begin());
  std::ranges::sort(rounds, {}, [](Round round) { return round.view_seconds * round.raw_seconds; });
  rounds.resize((rounds.size() + 1) / 2);
  std::ranges::sort(rounds, {}, [](Round round) { return round.view_seconds / round.raw_seconds; });
  return rounds[rounds.size() / 2];
}

Results<Timing> measure(Workload& workload, const Problem& problem,
                        const std::vector<Kernel>& kernels, std::size_t repetitions) {
  workload.reset();
  Validator validator(problem);
  std::vector<std::vector<double>> seconds(kernels.size());
  // Nstream runs after the others: among them it would double the values each time, to overflow.
  for (const bool nstream_phase : {false, true}) {
    for (std::size_t repetition = 0; repetition < repetitions; ++repetition) {
      for (std::size_t i = 0; i < kernels.size(); ++i) {
        if ((kernels[i] == Kernel::kNstream) != nstream_phase) continue;
        double sum = 0;
        seconds[i].push_back(seconds_of([&] { sum = workload.run(kernels[i], Code::kView, 1); }));
        validator.follow(kernels[i], sum);
      }
    }
  }
  Results<Timing> results{{}, validator.failures(workload.inspect())};
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    results.rows.push_back(summarize(kernels[i], seconds[i]));
  }
  return results;
}

Results<Contest> compare(Device& device, const Problem& problem, const std::vector<Layout>& layouts,
                         const std::vector<Kernel>& kernels, std::size_t repetitions) {
  // Fail now, not after the runs in cache, if the large size does not fit.
  device.allocate(problem);
  std::vector sizes = {device.cache_bytes() / (3 * size_of(problem.precision))};
  if (problem.elements != sizes[0]) sizes.push_back(problem.elements);

  Results<Contest> results;
  for (const std::size_t elements : sizes) {
    for (const Layout layout : layouts) {
      const Problem cell{elements, problem.precision, layout};
      const auto workload = device.allocate(cell);
      validate(*workload, cell, Code::kView, results.failures);
      validate(*workload, cell, Code::kRaw, results.failures);
      for (const Kernel kernel : kernels) {
        results.rows.push_back(hold_contest(*workload, cell, kernel, repetitions));
      }
    }
  }
  return results;
}

}  // namespace harrow::stream
