// The inner side of harrow/regex/runtime.hpp.
#pragma once

#include <cstdint>
#include <optional>

#include "harrow/regex/runtime.hpp"
#include "regex/meta/matcher_list.hpp"

namespace harrow::regex {

/// Empty if it is not set.
std::string_view environment(const char* name);

/// The device to run on, never `kAuto`, for data that is on `holder`.
Device resolve_device(Device requested, Device holder = Device::kCpu);

std::optional<MatcherId> preferred_matcher();
std::size_t long_row_bytes();

}  // namespace harrow::regex
