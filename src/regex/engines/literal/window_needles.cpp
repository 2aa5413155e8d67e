#include "regex/engines/literal/window_needles.hpp"

namespace harrow::regex {
namespace {

WindowNeedle at_rarest_window(const Needle& needle) {
  WindowNeedle best{};
  double least = 2;
  for (std::uint32_t anchor = 0; anchor == 0 || anchor + 4 <= needle.length; ++anchor) {
    WindowNeedle window{.needle = needle};
    window.needle.anchor = anchor;
    double frequency = 1;
    for (std::uint32_t i = 0; i < 4; ++i) {
      const ByteTest test = needle.test(anchor + i);
      window.mask |= std::uint32_t{test.mask} << 8 * i;
      window.value |= std::uint32_t{test.value} << 8 * i;
      frequency *= test.frequency();
    }
    if (frequency >= least) continue;
    least = frequency;
    best = window;
  }
  return best;
}

}  // namespace

std::vector<WindowNeedle> build_window_needles(const LiteralPlan& plan) {
  std::vector<WindowNeedle> needles;
  for (const std::vector<Needle>& bucket : plan.buckets) {
    for (const Needle& needle : bucket) needles.push_back(at_rarest_window(needle));
  }
  return needles;
}

}  // namespace harrow::regex
