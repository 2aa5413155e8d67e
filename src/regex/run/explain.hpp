#pragma once

#include <string>

#include "regex/meta/choice.hpp"

namespace harrow::regex {

/// The choice in words. For a device, with its launches on a typical column.
std::string describe(const Choice& choice);

}  // namespace harrow::regex
