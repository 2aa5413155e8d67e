// How the step program looks for the end of a run: eight bytes at a time, by one thread or a warp.
#pragma once

#include "regex/cuda/kernels/tile.hpp"
#include "regex/engines/steps/flat_steps.hpp"

namespace harrow::regex::cuda {

inline constexpr std::uint32_t kNoStop = UINT32_MAX;

enum class Stop : std::uint8_t { kOutside, kFollow, kEither };

/// It may name positions at which nothing stops, so callers look again at those.
template <Stop kStop>
struct StopFinder {
  const StopTable& table;
  const TiledText& text;

  /// Four bits for each of the positions in `[from, limit)`, up to eight: the lowest is for a stop.
  HARROW_INLINE std::uint32_t among(std::uint32_t from, std::uint32_t limit) const {
    const std::uint64_t window = text.window(from);
    std::uint32_t flags = 0;
    HARROW_UNROLL
    for (std::uint32_t i = 0; i < 8; ++i)
      flags += std::uint32_t{table.flags[byte_of(window, i)]} << 4 * i;
    // The last position's second byte is not in the window.
    const std::uint32_t follows =
        flags / StopTable::kFirst & funnel(flags / StopTable::kSecond, UINT32_MAX, 4);
    const std::uint32_t stops =
        (kStop != Stop::kFollow ? flags : 0) | (kStop != Stop::kOutside ? follows : 0);
    return stops & 0x11111111 & ~shift_left(UINT32_MAX, 4 * std::min(limit - from, 8U));
  }
};

struct Alone {
  /// The first stop in `[from, limit)`, or `limit`.
  template <class Finder>
  HARROW_INLINE std::uint32_t first(std::uint32_t from, std::uint32_t limit,
                                    const Finder& finder) const {
    HARROW_KEEP_LOOP
    for (; from < limit; from += 8) {
      if (const std::uint32_t stops = finder.among(from, limit); stops != 0)
        return from + lowest_bit(stops) / 4;
    }
    return limit;
  }
  /// The last stop in `[least, limit)`, or `kNoStop`.
  template <class Finder>
  HARROW_INLINE std::uint32_t last(std::uint32_t least, std::uint32_t limit,
                                   const Finder& finder) const {
    HARROW_KEEP_LOOP
    while (limit > least) {
      const std::uint32_t from = limit - std::min(limit - least, 8U);
      if (const std::uint32_t stops = finder.among(from, limit); stops != 0)
        return from + highest_bit(stops) / 4;
      limit = from;
    }
    return kNoStop;
  }
};

/// A warp's threads follow the same path, and each takes eight bytes of a scan.
template <class Block>
struct Together {
  Block& block;

  template <class Finder>
  HARROW_INLINE std::uint32_t first(std::uint32_t from, std::uint32_t limit,
                                    const Finder& finder) const {
    for (; from < limit; from += 8 * kWarp) {
      const std::uint32_t own = from + block.thread() % kWarp * 8;
      const std::uint32_t stops = own < limit ? finder.among(own, limit) : 0;
      if (const std::uint32_t lanes = block.ballot(stops != 0); lanes != 0) {
        const std::uint32_t lane = lowest_bit(lanes);
        return from + lane * 8 + lowest_bit(block.shuffle(stops, lane)) / 4;
      }
    }
    return limit;
  }
  template <class Finder>
  HARROW_INLINE std::uint32_t last(std::uint32_t least, std::uint32_t limit,
                                   const Finder& finder) const {
    while (limit > least) {
      const std::uint32_t from = limit - std::min(limit - least, 8 * kWarp);
      const std::uint32_t own = from + block.thread() % kWarp * 8;
      const std::uint32_t stops = own < limit ? finder.among(own, limit) : 0;
      if (const std::uint32_t lanes = block.ballot(stops != 0); lanes != 0) {
        const std::uint32_t lane = highest_bit(lanes);
        return from + lane * 8 + highest_bit(block.shuffle(stops, lane)) / 4;
      }
      limit = from;
    }
    return kNoStop;
  }
};

}  // namespace harrow::regex::cuda
