// An Nsight Compute report: hardware counters for each kernel launch.
#pragma once

#include <array>
#include <memory>

#include "harrow/profile/value.hpp"

namespace harrow::profile {

struct Reading {
  std::uint32_t metric;  ///< an index into `Report::metrics`
  Value value;           ///< in base units
};

struct Launch {
  std::string_view mangled;  ///< empty in a CSV export that does not keep the symbol
  std::string_view demangled;
  std::vector<std::string_view> nvtx;  ///< the default domain's ranges, outermost first
  std::array<std::uint64_t, 3> grid{};
  std::array<std::uint64_t, 3> block{};
  std::vector<Reading> readings;  ///< at most one for a metric
  std::uint32_t invocations = 1;  ///< in a summary, the launches that the readings cover
};

struct Report {
  std::string file;
  Metadata metadata;
  std::vector<Metric> metrics;
  std::vector<Launch> launches;
  bool has_nvtx = false;  ///< whether it was collected with `--nvtx`
  std::vector<std::string> warnings;
  std::shared_ptr<TextPool> pool;
};

}  // namespace harrow::profile
