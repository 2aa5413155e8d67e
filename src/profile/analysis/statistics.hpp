// Statistics of one node's values over runs.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace harrow::profile {

struct Observation {
  std::uint32_t run;  ///< its position in the ensemble
  double value;
};

/// Over the runs that have a value. With none, the figures are NaN.
struct Statistics {
  Statistics() = default;
  explicit Statistics(std::vector<Observation> in_order_of_runs);

  /// From 0 to 100, interpolated between values as by NumPy.
  double percentile(double percent) const;

  std::vector<Observation> observations;
  std::size_t runs = 0;
  double mean = NAN;
  double median = NAN;
  double min = NAN;
  double max = NAN;
  double variance = NAN;  ///< of a sample, so NaN for one run
  double deviation = NAN;
};

struct Interval {
  double low = NAN;
  double high = NAN;
};

/// For each node, an interval for the second mean over the first. All hold together with 95%
/// confidence. A node has none unless both sides have two runs and a positive mean.
std::vector<Interval> ratio_intervals(std::span<const Statistics> first,
                                      std::span<const Statistics> second);

/// NaN for under three pairs, and where either side is constant.
struct Correlation {
  double pearson = NAN;
  double spearman = NAN;
  double p_value = NAN;  ///< of Pearson's, on two sides
};

Correlation correlate(const std::vector<double>& first, const std::vector<double>& second);

/// The chance that Student's t exceeds this value.
double t_tail(double t, double degrees_of_freedom);

}  // namespace harrow::profile
