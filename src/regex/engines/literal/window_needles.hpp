#pragma once

#include <cstdint>
#include <vector>

#include "regex/engines/literal/literal_plan.hpp"

namespace harrow::regex {

/// A needle for a device, which compares four adjacent bytes at every position. The needle's anchor
/// is where those are.
struct WindowNeedle {
  std::uint32_t mask;
  std::uint32_t value;
  Needle needle;
};

std::vector<WindowNeedle> build_window_needles(const LiteralPlan& plan);

}  // namespace harrow::regex
