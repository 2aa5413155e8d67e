#pragma once

#include "regex/cuda/device_array.hpp"
#include "regex/cuda/search.hpp"
#include "regex/ops/operation.hpp"

namespace harrow::regex::cuda {

/// Turns a match table into the operation's unfinished result, by its recipe.
DeviceArray write_result(const Stream& stream, const Operation& operation, const SurveyedRows& rows,
                         DeviceMatches matches);

}  // namespace harrow::regex::cuda
