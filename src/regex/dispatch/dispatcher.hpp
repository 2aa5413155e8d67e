#pragma once

#include <string>

#include "columns/source.hpp"
#include "regex/ops/operation.hpp"
#include "regex/plan/plan.hpp"

namespace harrow::regex {

/// Runs any operation over a column, and returns the finished result.
ArrayData dispatch(const Program& program, const Operation& operation,
                   const columns::Source& source, Device device);

/// What `dispatch` would choose, in words.
std::string explain(const Program& program, const Operation& operation, Device device);

}  // namespace harrow::regex
