#pragma once

#include "columns/batch.hpp"
#include "regex/engines/steps/lanes.hpp"

namespace harrow::regex {

/// A lane as it entered an arm, in case it has to try the next.
struct ArmEntry {
  Lane lane;
  std::uint8_t undecided;
};

struct FirstPathRun {
  const StepPlan& plan;
  const Syntax& syntax;
  const columns::Batch& batch;
  bool anchored;
  Lane* scratch;  // room for every lane
  /// By a lane's id: set once another path than the one taken could have matched.
  std::uint8_t* undecided;
  Buffer<ArmEntry>& entries;  // a stack
  MatchTable& table;
  std::size_t& decoded_characters;  // counts those read one by one
};

/// Follows each lane's first plausible path from where it is. Those that reach the end, whose
/// number is returned, come first in `lanes` and have their spans in the table.
std::size_t follow_first_path(const FirstPathRun& run, Lanes lanes);

}  // namespace harrow::regex
