#pragma once

#include "regex/engines/steps/steps.hpp"

namespace harrow::regex {

/// Whether a peek, or a lookaround whose body is plain, holds at a position of a row.
bool plain_look_holds(const Step& step, const ClassTable& classes, PlainText row, std::uint32_t at);

}  // namespace harrow::regex
