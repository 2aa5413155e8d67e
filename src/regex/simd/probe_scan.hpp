#pragma once

#include <cstddef>
#include <cstdint>

#include "regex/plan/literal_plan.hpp"

namespace harrow::regex {

/// The positions of a 64-byte block that pass the probes.
struct BlockHits {
  std::uint64_t bits;
  std::uint64_t position;
};

/// Writes the blocks of padded text that have hits and returns their number. `hits` needs room for
/// every block. The last may have hits past `size`.
std::size_t scan_probes(const LiteralPlan& plan, const std::uint8_t* text, std::size_t size,
                        BlockHits* hits);

}  // namespace harrow::regex
