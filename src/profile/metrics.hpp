// What metrics mean. Neither file format stores that, so it is read from their names.
#pragma once

#include "harrow/profile/run.hpp"

namespace harrow::profile {

inline constexpr std::string_view kDuration = "gpu__time_duration.sum";

// What Harrow derives.
inline constexpr std::string_view kLaunchCount = "harrow.launches";
inline constexpr std::string_view kBandwidth = "harrow.bandwidth";
inline constexpr std::string_view kFlopRate = "harrow.flop_rate";
inline constexpr std::string_view kPeakShare = "harrow.peak_share";

// What a stage profile holds.
inline constexpr std::string_view kStageTime = "inclusive#sum#time.duration";
inline constexpr std::string_view kStageCalls = "harrow.calls";
inline constexpr std::string_view kStageBytes = "harrow.bytes";
inline constexpr std::string_view kStageRows = "harrow.rows";
/// The share of the enclosing stage's rows, such as those that reach the backtracker.
inline constexpr std::string_view kStageRowShare = "ratio#harrow.rows/parent.rows";

/// A metric of Nsight Compute.
Metric describe_counter(std::string_view name);
/// One that a CSV export knows only by its label and base unit.
Metric describe_label(std::string_view label, std::string_view unit);
/// A number that Caliper stores in its records.
Metric describe_attribute(std::string_view name);

bool is_time(const Metric& metric);

/// Combines values as a rollup says.
struct Accumulator {
  Value value;
  double weight = 0;

  void add(Rollup rollup, const Value& more, double more_weight);
  /// Whether anything was added. The value is still nothing if values that had to agree did not.
  bool is_used() const { return weight > 0; }
};

inline void add_to(Sample& sample, Rollup rollup, const Value& value, double weight) {
  Accumulator total{sample.value, sample.weight};
  total.add(rollup, value, weight);
  sample.value = total.value;
  sample.weight = total.weight;
}

}  // namespace harrow::profile
