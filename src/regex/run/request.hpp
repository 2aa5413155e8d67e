// Operations by name. These throw `Error` for one that is unknown, or whose arguments do not fit.
#pragma once

#include "harrow/regex/prepared.hpp"
#include "regex/sets/set_operation.hpp"

namespace harrow::regex {

Operation operation_for(const Request& request, const Syntax& syntax, TextType type);
SetOperation operation_for(const Request& request, const SetProgram& set, TextType type);

}  // namespace harrow::regex
