#pragma once

#include "regex/engines/bitstreams/stream_plan.hpp"
#include "regex/engines/bitstreams/streams.hpp"
#include "regex/engines/steps/lanes.hpp"

namespace harrow::regex {

/// The streams of a batch after its program has run.
struct Guidance {
  const StreamPlan& plan;
  const StreamVariant& variant;
  const StreamProgram& program;
  const Streams& streams;
};

/// Takes each lane from the start of a match to its end, and records the groups on the way. The
/// lanes' order may change. `scratch` has room for all of them.
void walk_matches(const Guidance& guidance, Lanes lanes, Lane* scratch, MatchTable& table);

}  // namespace harrow::regex
