// Operations on words that are single instructions on a card.
#pragma once

#include <cstdint>

#include "harrow/layout/portability.hpp"

namespace harrow::regex::cuda {

/// Requires a bit that is set.
HARROW_INLINE std::uint32_t lowest_bit(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __ffs(bits) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

/// Requires a bit that is set.
HARROW_INLINE std::uint32_t highest_bit(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return 31 - __clz(bits);
#else
  return 31 - __builtin_clz(bits);
#endif
}

HARROW_INLINE std::uint32_t count_bits(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return __builtin_popcount(bits);
#endif
}

/// The word that starts `bits % 32` bits into a pair.
HARROW_INLINE std::uint32_t funnel(std::uint32_t low, std::uint32_t high, std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __funnelshift_r(low, high, bits);
#else
  return (std::uint64_t{high} << 32 | low) >> bits % 32;
#endif
}

/// It gives zero from 32 bits on.
HARROW_INLINE std::uint32_t shift_left(std::uint32_t word, std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __funnelshift_lc(0, word, bits);
#else
  return bits < 32 ? word << bits : 0;
#endif
}

/// The sum of the products of their bytes.
HARROW_INLINE std::uint32_t weigh_bytes(std::uint32_t bytes, std::uint32_t weights) {
#ifdef __CUDA_ARCH__
  return __dp4a(bytes, weights, 0U);
#else
  std::uint32_t sum = 0;
  for (std::uint32_t i = 0; i < 32; i += 8) sum += (bytes >> i & 0xFF) * (weights >> i & 0xFF);
  return sum;
#endif
}

/// As a product, it runs beside the shifts and masks, which are what limits the scans.
HARROW_INLINE std::uint32_t byte_of(std::uint64_t bytes, std::uint32_t index) {
  return weigh_bytes(bytes >> index / 4 * 32, 1U << index % 4 * 8);
}

}  // namespace harrow::regex::cuda
