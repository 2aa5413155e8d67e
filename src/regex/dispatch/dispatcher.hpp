#pragma once

#include <string>

#include "columns/source.hpp"
#include "regex/ops/operation.hpp"
#include "regex/plan/plan.hpp"

namespace harrow::regex {

/// Whether a list comes back as a struct with a field for each place.
enum class Shape : std::uint8_t { kAsItIs, kExpanded };

/// Runs any operation over a column.
Array dispatch(const Program& program, const Operation& operation, const columns::Source& source,
               Device device, Shape shape = Shape::kAsItIs);

/// What `dispatch` would choose, in words.
std::string explain(const Program& program, const Operation& operation, Device device);

}  // namespace harrow::regex
