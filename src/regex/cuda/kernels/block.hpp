// What kernels are written against, so that one source runs on a card and in the simulator.
//
// A kernel is a struct of its arguments. Its `operator()` takes either an index, if its threads are
// independent, or a block, which has:
//   thread(), size(), index(), count()   its place in the launch
//   shared()                             its shared memory, aligned to 16 bytes
//   barrier()
//   ballot(flag), shuffle(value, lane)   across a whole warp
//   start_copy(to, from), end_copies()   16 bytes from global to shared memory
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "harrow/layout/portability.hpp"
#include "regex/cuda/kernels/words.hpp"

#ifdef __CUDA_ARCH__
#define HARROW_UNROLL _Pragma("unroll")
#define HARROW_KEEP_LOOP _Pragma("unroll 1")
// For one that is called twice, for two kinds of memory: out of line it would lose both.
#define HARROW_INLINE_LAMBDA __attribute__((always_inline))
#else
#define HARROW_INLINE_LAMBDA
#define HARROW_UNROLL
#define HARROW_KEEP_LOOP
#endif

namespace harrow::regex::cuda {

inline constexpr std::uint32_t kWarp = 32;

/// What one thread loads or stores at once.
struct alignas(16) Quad {
  std::uint32_t words[4];
};

// The simulator switches threads only at barriers, so plain updates are atomic there.
// NOLINTBEGIN(readability-non-const-parameter)

HARROW_INLINE std::uint32_t atomic_add(std::uint32_t* at, std::uint32_t value) {
#ifdef __CUDA_ARCH__
  return atomicAdd(at, value);
#else
  return (*at += value) - value;
#endif
}

HARROW_INLINE void atomic_or(std::uint32_t* at, std::uint32_t value) {
#ifdef __CUDA_ARCH__
  atomicOr(at, value);
#else
  *at |= value;
#endif
}

HARROW_INLINE void atomic_min(std::uint32_t* at, std::uint32_t value) {
#ifdef __CUDA_ARCH__
  atomicMin(at, value);
#else
  if (value < *at) *at = value;
#endif
}

HARROW_INLINE void atomic_max(std::uint32_t* at, std::uint32_t value) {
#ifdef __CUDA_ARCH__
  atomicMax(at, value);
#else
  if (value > *at) *at = value;
#endif
}

// NOLINTEND(readability-non-const-parameter)

/// Requires an address that is aligned for `T`.
template <class T>
HARROW_INLINE T load_aligned(const void* from) {
#ifdef __CUDA_ARCH__
  return *static_cast<const T*>(from);
#else
  T value;
  std::memcpy(&value, static_cast<const T*>(from), sizeof value);  // the sanitizer checks the cast
  return value;
#endif
}

/// Loads them one by one, with zeros for those that are not available.
HARROW_INLINE std::uint64_t eight_bytes(const std::uint8_t* from, std::uint32_t available) {
  std::uint64_t bytes = 0;
  HARROW_UNROLL
  for (std::uint32_t i = 0; i < 8; ++i)
    bytes |= std::uint64_t{i < available ? from[i] : std::uint8_t{0}} << 8 * i;
  return bytes;
}

/// The last index in `[low, high]` whose value is at most `value`. Requires that `low`'s is.
template <class Index, class Value>
HARROW_INLINE Index last_not_above(const Value* values, Index low, Index high,
                                   std::type_identity_t<Value> value) {
  while (low < high) {
    const Index middle = high - (high - low) / 2;
    if (values[middle] <= value) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

/// The sum of the values of a warp's lanes up to this one.
template <class Block>
HARROW_INLINE std::uint32_t sum_through_lane(Block& block, std::uint32_t value) {
  const std::uint32_t lane = block.thread() % kWarp;
  HARROW_UNROLL
  for (std::uint32_t distance = 1; distance < kWarp; distance *= 2) {
    const std::uint32_t other = block.shuffle(value, (lane - distance) % kWarp);
    if (lane >= distance) value += other;
  }
  return value;
}

/// Copies a table, which is padded to whole quads, into shared memory. A barrier must follow.
template <class T, class Block>
HARROW_INLINE const T* copy_to_shared(Block& block, std::uint8_t* to, const T* from,
                                      std::uint32_t bytes) {
  for (std::uint32_t at = 16 * block.thread(); at < bytes; at += 16 * block.size()) {
    block.start_copy(to + at, reinterpret_cast<const std::uint8_t*>(from) + at);
  }
  block.end_copies();
  return reinterpret_cast<const T*>(to);
}

}  // namespace harrow::regex::cuda
