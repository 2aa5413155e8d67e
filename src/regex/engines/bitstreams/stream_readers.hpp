// From bit streams back to rows and positions.
#pragma once

#include <cstdint>

#include "columns/batch.hpp"
#include "regex/engines/steps/lanes.hpp"

namespace harrow::regex {

/// Sets each row's count to the stream's bits in it, up to `most`. Returns the sum of the counts.
std::uint32_t count_bits_by_row(const std::uint64_t* stream, const columns::Batch& batch,
                                std::uint32_t most, Buffer<std::uint32_t>& scratch,
                                std::uint32_t* counts);

/// Writes the position of each bit, plus `added`. `positions` has their number, and padding.
void list_bits(std::span<const std::uint64_t> words, std::uint32_t added,
               std::span<std::uint32_t> positions);

/// Moves each lane on to its next start before `stops[lane.row]`, and drops those that have none. A
/// row's end is a start if its last byte has a bit in `at_end`. Returns how many are left.
std::size_t seek_starts(const std::uint64_t* starts, const std::uint64_t* at_end,
                        const std::uint32_t* stops, Lanes lanes);

}  // namespace harrow::regex
