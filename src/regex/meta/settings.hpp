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
/// Rows of more than this on average are documents, of which it pays to read only a part.
inline std::size_t least_document_bytes() { return long_row_bytes() / 128; }

}  // namespace harrow::regex
