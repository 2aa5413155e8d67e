// Every text result is a list of pieces laid end to end. Operations only say which pieces, and one
// kernel copies them, 16 bytes of the result a thread, so that their lengths do not matter.
#pragma once

#include "regex/cuda/kernels/rows.hpp"

namespace harrow::regex::cuda {

struct Pieces {
  const std::uint8_t** starts;  // null for a piece that is null
  std::uint32_t* lengths;

  HARROW_INLINE void set(std::size_t index, const std::uint8_t* start, std::uint32_t length) const {
    starts[index] = start;
    lengths[index] = length;
  }
  /// Whether a piece is not null.
  HARROW_INLINE bool operator()(std::size_t index) const { return starts[index] != nullptr; }
};

/// The result is indexed at this distance, so that each thread's own search is short.
inline constexpr std::uint64_t kIndexedBytes = 512;

struct IndexPieces {
  static constexpr const char* kName = "index_pieces";

  const std::uint64_t* offsets;
  std::uint64_t count;
  std::uint64_t* index;

  HARROW_INLINE void operator()(std::size_t i) const {
    index[i] = last_not_above<std::uint64_t>(offsets, 0, count - 1, i * kIndexedBytes);
  }
};

struct GatherPieces {
  static constexpr const char* kName = "gather_pieces";

  Pieces pieces;
  const std::uint64_t* offsets;
  const std::uint64_t* index;
  std::uint64_t bytes;
  Quad* result;

  HARROW_INLINE void operator()(std::size_t i) const {
    const std::uint64_t begin = i * sizeof(Quad);
    const std::uint64_t last_piece = index[begin / kIndexedBytes + 1];
    std::uint64_t piece = last_not_above(offsets, index[begin / kIndexedBytes], last_piece, begin);
    const std::uint32_t count = bytes - begin < sizeof(Quad) ? bytes - begin : sizeof(Quad);
    auto skipped = static_cast<std::uint32_t>(begin - offsets[piece]);
    Quad quad{};
    for (std::uint32_t done = 0;; skipped = 0) {
      const std::uint32_t taken = std::min(pieces.lengths[piece] - skipped, count - done);
      const std::uint8_t* from = pieces.starts[piece];
      const std::uint32_t wanted = ((1U << taken) - 1) << done;
      const std::int64_t shift = std::int64_t{skipped} - done;
      HARROW_UNROLL
      for (std::uint32_t byte = 0; byte < sizeof(Quad); ++byte) {
        const std::uint32_t value = (wanted >> byte & 1) != 0 ? from[shift + byte] : 0;
        quad.words[byte / 4] |= value << (byte % 4 * 8);
      }
      done += taken;
      if (done == count) break;
      // Any number of empty pieces may follow.
      piece = taken > 0 ? piece + 1 : last_not_above(offsets, piece, last_piece, begin + done);
    }
    result[i] = quad;
  }
};

struct NarrowOffsets {
  static constexpr const char* kName = "narrow_offsets";

  const std::uint64_t* wide;
  std::uint32_t* narrow;

  HARROW_INLINE void operator()(std::size_t i) const { narrow[i] = wide[i]; }
};

struct NonZero {
  const std::uint32_t* values;

  HARROW_INLINE bool operator()(std::size_t index) const { return values[index] != 0; }
};

/// An Arrow bitmap, a byte a thread.
template <class Test>
struct PackBits {
  static constexpr const char* kName = "pack_bits";

  Test test;
  std::size_t count;
  std::uint8_t* bytes;

  HARROW_INLINE void operator()(std::size_t i) const {
    std::uint32_t byte = 0;
    HARROW_UNROLL
    for (std::uint32_t bit = 0; bit < 8; ++bit) {
      if (8 * i + bit < count && test(8 * i + bit)) byte |= 1U << bit;
    }
    bytes[i] = byte;
  }
};

}  // namespace harrow::regex::cuda
