#pragma once

#include "regex/cuda/launch/device_array.hpp"
#include "regex/cuda/launch/search.hpp"
#include "regex/ops/operation.hpp"

namespace harrow::regex::cuda {

/// Turns a match table into an unfinished result.
DeviceArray write_result(const Stream& stream, const Recipe& recipe, const ArrayData& type,
                         const SurveyedRows& rows, DeviceMatches matches);

/// Fills two integer arrays with the character positions of each column of each match. Returns the
/// offsets at which each match's begin.
Memory write_positions(const Stream& stream, const SurveyedRows& rows, const Matches& matches,
                       DeviceArray& starts, DeviceArray& ends);

}  // namespace harrow::regex::cuda
