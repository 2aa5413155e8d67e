#pragma once

#include "regex/sets/set_operation.hpp"

namespace harrow::regex {

Array run_set(const SetProgram& set, const SetOperation& operation, const Column& column,
              Device device);

}  // namespace harrow::regex
