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
    const auto skipped = static_cast<std::uint32_t>(begin - offsets[piece]);
    const std::uint8_t* from = pieces.starts[piece] + skipped;
    std::uint32_t left = pieces.lengths[piece] - skipped;
    const std::uint32_t count = bytes - begin < sizeof(Quad) ? bytes - begin : sizeof(Quad);
    Quad quad{};
    HARROW_UNROLL
    for (std::uint32_t byte = 0; byte < sizeof(Quad); ++byte) {
      if (byte == count) break;
      if (left == 0) {
        if (pieces.lengths[++piece] == 0)
          piece = last_not_above(offsets, piece, last_piece, begin + byte);
        from = pieces.starts[piece];
        left = pieces.lengths[piece];
      }
      quad.words[byte / 4] |= std::uint32_t{*from++} << (byte % 4 * 8);
      --left;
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
