#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "stream/device.hpp"

namespace harrow::stream {

// Follows the kernels on a single element, and holds a workload's results against it.
class Validator {
 public:
  explicit Validator(const Problem& problem);

  // Notes one run of a kernel and the sum that it returned.
  void follow(Kernel kernel, double sum);
  // One message for each array, and each kernel's sum, that is wrong.
  std::vector<std::string> failures(const Triple<Spread>& arrays) const;

 private:
  double rounded(double value) const;
  bool is_close(double actual, double expected, double roundings, double count) const;

  Problem problem_;
  Triple<double> expected_;
  double stores_ = 0;
  std::optional<std::string> wrong_sums_[kKernels.size()];
};

}  // namespace harrow::stream
