#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "stream/device.hpp"

namespace harrow::stream {

// In seconds, without the first repetition.
struct Timing {
  Kernel kernel;
  double least, greatest, mean;
};

// What a pass over the arrays took for both versions of a kernel, one right after the other.
struct Round {
  double view_seconds, raw_seconds;
};

// One cell of the comparison.
struct Contest {
  Kernel kernel;
  Problem problem;
  Round round;
};

template <class Row>
struct Results {
  std::vector<Row> rows;
  std::vector<std::string> failures;  // of validation
};

Timing summarize(Kernel kernel, const std::vector<double>& seconds);

// Without the first round, and of the faster half, the round with the median ratio.
Round typical_round(std::vector<Round> rounds);

// BabelStream: the kernels in turn, `repetitions` times (at least twice).
Results<Timing> measure(Workload& workload, const Problem& problem,
                        const std::vector<Kernel>& kernels, std::size_t repetitions);

// Each kernel through views and by hand, for each layout, in cache and at the problem's size.
Results<Contest> compare(Device& device, const Problem& problem, const std::vector<Layout>& layouts,
                         const std::vector<Kernel>& kernels, std::size_t repetitions);

}  // namespace harrow::stream
