#pragma once

#include <cstdint>

#include "harrow/layout/view.hpp"

namespace harrow::regex {

/// Byte positions: in a batch's text on the host, and in the row on a device.
struct Span {
  std::uint32_t start;
  std::uint32_t end;
};
HARROW_RECORD(Span, start, end);

/// The span of a group that took no part in the match. Its length is zero.
inline constexpr std::uint32_t kUnset = UINT32_MAX;

/// Chosen by measurement: see docs/performance.md.
using SpanLayout = layout::SoA;
using SpanView = layout::View<Span, SpanLayout>;
using ConstSpanView = layout::View<const Span, SpanLayout>;

}  // namespace harrow::regex
