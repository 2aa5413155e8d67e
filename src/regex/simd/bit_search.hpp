// Searches in a bit stream. They are inlined into kernels, which have the processor's bit
// instructions.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "base/buffer.hpp"

namespace harrow::regex {

/// The first position from `at` on whose bit is `kBit`, or `limit` if none is before it.
template <bool kBit>
[[gnu::always_inline]] inline std::uint32_t next_bit(const std::uint64_t* stream, std::uint32_t at,
                                                     std::uint32_t limit) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(stream);
  while (true) {
    // Loading at a byte, not a word, gives at least 57 bits, so most searches take one round.
    const auto word = load_unaligned<std::uint64_t>(bytes + at / 8);
    const std::uint64_t bits = (kBit ? word : ~word) >> (at % 8);
    const std::uint32_t next_load = at / 8 * 8 + 64;
    if (bits != 0 || next_load >= limit) [[likely]] {
      return std::min<std::uint32_t>(at + std::countr_zero(bits), limit);
    }
    at = next_load;
  }
}

/// The set bit from `at` on that has `skipped` before it, or `limit` if that comes first.
[[gnu::always_inline]] inline std::uint32_t nth_bit(const std::uint64_t* stream, std::uint32_t at,
                                                    std::uint32_t skipped, std::uint32_t limit) {
  for (; at < limit; at = at / 64 * 64 + 64) {
    std::uint64_t bits = stream[at / 64] >> (at % 64);
    const std::uint32_t count = std::popcount(bits);
    if (skipped < count) {
      for (; skipped > 0; --skipped) bits &= bits - 1;
      return std::min<std::uint32_t>(at + std::countr_zero(bits), limit);
    }
    skipped -= count;
  }
  return limit;
}

/// The last set bit at or before `at`. Requires that there is one.
[[gnu::always_inline]] inline std::uint32_t previous_bit(const std::uint64_t* stream,
                                                         std::uint32_t at) {
  while (true) {
    const std::uint64_t bits = stream[at / 64] << (63 - at % 64);
    if (bits != 0) return at - std::countl_zero(bits);
    at = at / 64 * 64 - 1;
  }
}

}  // namespace harrow::regex
