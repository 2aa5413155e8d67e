// The inner side of harrow/regex/runtime.hpp.
#pragma once

#include <cstdint>
#include <optional>

#include "harrow/regex/runtime.hpp"
#include "regex/dispatch/matcher_list.hpp"

namespace harrow::regex {

/// The device to run on, never `kAuto`. Throws if it is not there.
Device resolve_device(Device requested);

std::optional<MatcherId> preferred_matcher();

void tally_rows(MatcherId matcher, std::uint64_t rows);

}  // namespace harrow::regex
