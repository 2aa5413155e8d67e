#pragma once

#include "harrow/profile/run.hpp"

namespace harrow::profile {

/// Finds each launch of the run's report its node, or the reason that it has none. A profile that
/// names no kernels gets the report's below its regions.
void match_launches(Run& run);

/// For a run with a report and no profile: a tree of its NVTX ranges and kernels.
void build_tree_from_launches(Run& run);

/// Rolls the counters of matched launches up into series.
void add_counters(Run& run);

/// The bandwidth of stages that count their bytes, and each bandwidth's share of the peak.
void add_bandwidths(Run& run, std::optional<double> peak);

}  // namespace harrow::profile
