// Every text result is a list of pieces laid end to end. Operations only say which pieces, and one
// kernel copies them. A block takes a stretch of the result. First each thread takes a piece that
// starts inside a quad, and puts its head into shared memory. Then each takes a quad, and completes
// it from the piece that it starts in. So all copy up to 16 bytes at a time, whatever the lengths.
#pragma once

#include "regex/cuda/kernels/rows.hpp"
#include "regex/cuda/kernels/words.hpp"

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

/// Memory that many pieces lie in. There they are read as whole quads, with the bytes around them.
struct Source {
  const std::uint8_t* begin = nullptr;
  std::uint64_t size = 0;

  HARROW_INLINE static Source of(const Rows& rows) {
    return {rows.bytes + rows.begin, static_cast<std::uint64_t>(rows.end - rows.begin)};
  }
  HARROW_INLINE bool has_two_quads(std::uintptr_t at) const {
    const std::uint64_t place = at - reinterpret_cast<std::uintptr_t>(begin);
    return place < size && place + 2 * sizeof(Quad) <= size;
  }
};

struct GatherPieces {
  static constexpr const char* kName = "gather_pieces";

  Pieces pieces;
  const std::uint64_t* offsets;
  const std::uint64_t* index;
  std::uint64_t bytes;
  Quad* result;
  Source rows;
  Source templates;
  std::uint32_t quads_per_thread;

  template <class Block>
  HARROW_INLINE void operator()(Block& block) const {
    auto* heads = reinterpret_cast<Quad*>(block.shared());
    const std::uint32_t stretch = block.size() * quads_per_thread;
    for (std::uint32_t i = block.thread(); i < stretch; i += block.size()) heads[i] = {};
    for (std::uint64_t begin = std::uint64_t{block.index()} * stretch * sizeof(Quad); begin < bytes;
         begin += std::uint64_t{block.count()} * stretch * sizeof(Quad)) {
      const std::uint64_t end = std::min(begin + stretch * sizeof(Quad), bytes);
      block.barrier();
      add_heads(block, heads, begin, end);
      block.barrier();
      const auto count = static_cast<std::uint32_t>((end - begin + 15) / sizeof(Quad));
      for (std::uint32_t i = block.thread(); i < count; i += block.size()) {
        const std::uint64_t at = begin + i * sizeof(Quad);
        const std::uint64_t* near = index + at / kIndexedBytes;
        Quad quad = part_of(last_not_above(offsets, near[0], near[1], at), at);
        const Quad head = heads[i];
        HARROW_UNROLL
        for (std::uint32_t word = 0; word < 4; ++word) quad.words[word] |= head.words[word];
        result[at / sizeof(Quad)] = quad;
        heads[i] = {};
      }
    }
  }

  template <class Block>
  HARROW_INLINE void add_heads(Block& block, Quad* heads, std::uint64_t begin,
                               std::uint64_t end) const {
    const std::uint64_t first = index[begin / kIndexedBytes];
    const std::uint64_t last = index[(end + kIndexedBytes - 1) / kIndexedBytes];
    // Any number of pieces may be empty. Then it is quicker to ask which starts at each byte.
    const bool goes_by_byte = last - first > end - begin;
    const std::uint32_t count = goes_by_byte ? end - begin : last - first;
    for (std::uint32_t i = block.thread(); i < count; i += block.size()) {
      const std::uint64_t piece =
          goes_by_byte ? last_not_above(offsets, first, last, begin + i) : first + 1 + i;
      const std::uint64_t at = offsets[piece];
      const Quad head = part_of(piece, at);
      if (at % sizeof(Quad) == 0 || at >= end || (goes_by_byte && at != begin + i)) continue;
      Quad& quad = heads[(at - begin) / sizeof(Quad)];
      HARROW_UNROLL
      for (std::uint32_t word = 0; word < 4; ++word) {
        if (head.words[word] != 0) atomic_or(&quad.words[word], head.words[word]);
      }
    }
  }

  /// What a piece adds to a quad of the result from the byte `at` on, with zeros around it.
  HARROW_INLINE Quad part_of(std::uint64_t piece, std::uint64_t at) const {
    const auto skipped = static_cast<std::uint32_t>(at - offsets[piece]);
    const std::uint32_t place = at % sizeof(Quad);
    const std::uint32_t count = std::min(pieces.lengths[piece] - skipped, 16 - place);
    Quad quad = read(pieces.starts[piece] + skipped, place, count);
    HARROW_UNROLL
    for (std::uint32_t word = 0; word < 4; ++word)
      quad.words[word] &= bytes_from(place, word) & ~bytes_from(place + count, word);
    return quad;
  }

  /// One word of a mask of a quad's bytes from `place` on.
  HARROW_INLINE static std::uint32_t bytes_from(std::uint32_t place, std::uint32_t word) {
    return shift_left(UINT32_MAX, std::max(static_cast<int>(8 * place - 32 * word), 0));
  }

  /// A quad that has `count` bytes of `from` at `place`, and anything elsewhere.
  HARROW_INLINE Quad read(const std::uint8_t* from, std::uint32_t place,
                          std::uint32_t count) const {
    const std::uintptr_t start = reinterpret_cast<std::uintptr_t>(from) - place;
    const std::uint32_t lead = start % sizeof(Quad);
    Quad quad{};
    if (count == 0) return quad;
    if (!rows.has_two_quads(start - lead) && !templates.has_two_quads(start - lead)) {
      HARROW_UNROLL
      for (std::uint32_t byte = 0; byte < sizeof(Quad); ++byte) {
        const std::uint32_t value = byte - place < count ? from[std::int64_t{byte} - place] : 0;
        quad.words[byte / 4] |= value << (byte % 4 * 8);
      }
      return quad;
    }
    const std::uint8_t* aligned = from - place - lead;
    const Quad low = lead + place < 16 ? load_aligned<Quad>(aligned) : Quad{};
    const Quad high = lead + place + count > 16 ? load_aligned<Quad>(aligned + 16) : Quad{};
    // Registers cannot be indexed, so the words move down by two and then by one.
    std::uint32_t words[8] = {low.words[0],  low.words[1],  low.words[2],  low.words[3],
                              high.words[0], high.words[1], high.words[2], high.words[3]};
    HARROW_UNROLL
    for (std::uint32_t i = 0; i < 6; ++i) words[i] = (lead & 8) != 0 ? words[i + 2] : words[i];
    HARROW_UNROLL
    for (std::uint32_t i = 0; i < 5; ++i) words[i] = (lead & 4) != 0 ? words[i + 1] : words[i];
    HARROW_UNROLL
    for (std::uint32_t i = 0; i < 4; ++i) quad.words[i] = funnel(words[i], words[i + 1], 8 * lead);
    return quad;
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

/// Adds up the ones in a bitmap from `PackBits`, by part.
struct CountValid {
  static constexpr const char* kName = "count_valid";
  static constexpr std::size_t kWords = 64;

  const std::uint32_t* words;
  std::size_t word_count;
  std::uint32_t* total;  // zeroed

  HARROW_INLINE static std::size_t parts_of(std::size_t count) {
    return (count + kWords - 1) / kWords;
  }

  HARROW_INLINE void operator()(std::size_t part) const {
    std::uint32_t count = 0;
    for (std::size_t i = part * kWords; i < word_count && i < (part + 1) * kWords; ++i)
      count += count_bits(words[i]);
    atomic_add(total, count);
  }
};

}  // namespace harrow::regex::cuda
