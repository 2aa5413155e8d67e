// A program's own stages, written as a Caliper profile.
#pragma once

#include "harrow/profile/value.hpp"

namespace harrow::profile {

struct StageRecord {
  std::vector<std::string> path;
  std::uint64_t calls = 0;
  double seconds = 0;  ///< the stages within it included
  std::uint64_t bytes = 0;
  std::uint64_t rows = 0;
};

/// The contents of a .cali file.
std::string stage_profile(const std::vector<StageRecord>& stages, const Metadata& metadata);

}  // namespace harrow::profile
