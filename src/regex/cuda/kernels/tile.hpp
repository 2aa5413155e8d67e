// A stretch of the column, staged in shared memory by coalesced 16-byte copies. Threads then read
// their own rows from it, and from global memory where a row reaches outside.
#pragma once

#include "regex/cuda/kernels/rows.hpp"

namespace harrow::regex::cuda {

/// A tile's capacity is a multiple of this.
inline constexpr std::uint32_t kTileGranule = 128;

/// Moves quads about within each 128 bytes. Rows of 128 bytes would otherwise share one bank.
HARROW_INLINE std::uint32_t swizzle(std::uint32_t at) { return at ^ (at >> 3 & 0x70); }

struct TiledText {
  const std::uint8_t* bytes;
  std::uint32_t size;
  const std::uint8_t* tile;
  std::uint32_t shift;  // where the row starts in the tile; it wraps around if that is before it
  std::uint32_t staged;
  bool is_inner;  // whether the column has a quad before the row and one after it

  HARROW_INLINE std::uint8_t operator[](std::uint32_t at) const {
    return at + shift < staged ? tile[swizzle(at + shift)] : bytes[at];
  }
  /// Eight bytes from a position up to the row's end. Those past the end may be anything.
  HARROW_INLINE std::uint64_t window(std::uint32_t at) const {
    std::uint32_t place = at + shift;
    std::uint64_t low = 0;
    std::uint64_t high = 0;
    if (place < staged) {
      low = load_aligned<std::uint64_t>(tile + swizzle(place & ~7U));
      high = load_aligned<std::uint64_t>(tile + swizzle((place & ~7U) + 8));
    } else if (is_inner) {
      place = reinterpret_cast<std::uintptr_t>(bytes + at) % 8;
      low = load_aligned<std::uint64_t>(bytes + at - place);
      high = load_aligned<std::uint64_t>(bytes + at - place + 8);
    } else {
      place = 0;
      HARROW_KEEP_LOOP
      for (std::uint32_t i = std::min(size - at, 8U); i-- > 0;) low = low << 8 | bytes[at + i];
    }
    const bool is_late = (place & 4) != 0;
    const std::uint32_t first = is_late ? low >> 32 : low;
    const std::uint32_t second = is_late ? high : low >> 32;
    const std::uint32_t third = is_late ? high >> 32 : high;
    return std::uint64_t{funnel(second, third, 8 * place)} << 32 | funnel(first, second, 8 * place);
  }
};

/// A tile lies in shared memory after the kernel's tables, whose addresses then need no offset.
struct TileShape {
  std::uint32_t start = 0;
  std::uint32_t capacity = 0;
  std::uint32_t rank_shift = 0;  // rows whose lengths differ only in these low bits count as equal

  constexpr std::uint32_t end() const { return start + capacity; }
};

class Tile {
 public:
  HARROW_INLINE Tile(std::uint8_t* shared, TileShape shape)
      : shared_(shared + shape.start), capacity_(shape.capacity) {}

  /// After a barrier, begins to stage as much of the offsets `[begin, end)` as fits.
  template <class Block>
  HARROW_INLINE void start(Block& block, const Rows& rows, std::int64_t begin, std::int64_t end) {
    if (capacity_ == 0) return;
    begin_ = rows.aligned(begin);
    // A window reads up to a quad past the position that it is for.
    const auto copied =
        static_cast<std::uint32_t>(std::min<std::int64_t>(end - begin_ + 16, capacity_));
    size_ = copied - 16;
    const std::uint32_t first_inner = begin_ < rows.begin ? 16 : 0;
    const auto inner = static_cast<std::uint32_t>(
        std::clamp<std::int64_t>(rows.end - begin_ - 15 - first_inner, 0, copied));
    block.barrier();
    HARROW_KEEP_LOOP
    for (std::uint32_t at = 16 * block.thread(); at < copied; at += 16 * block.size()) {
      std::uint8_t* to = shared_ + swizzle(at);
      if (at - first_inner < inner) {
        block.start_copy(to, rows.bytes + begin_ + at);
      } else {
        *reinterpret_cast<Quad*>(to) = rows.quad_at_edge(begin_ + at);
      }
    }
  }
  template <class Block>
  HARROW_INLINE void await(Block& block) const {
    if (capacity_ == 0) return;
    block.end_copies();
    block.barrier();
  }

  HARROW_INLINE TiledText text(const Rows& rows, std::uint32_t row) const {
    const PlainText plain = rows.text(row);
    const std::int64_t offset = plain.bytes - rows.bytes;
    const std::int64_t shift = offset - begin_;
    const bool overlaps = shift < size_ && shift + plain.size > 0;
    return {plain.bytes,
            plain.size,
            shared_,
            static_cast<std::uint32_t>(shift),
            overlaps ? size_ : 0,
            offset >= rows.begin + 16 && offset + plain.size + 16 <= rows.end};
  }

 private:
  std::uint8_t* shared_;
  std::uint32_t capacity_;
  std::int64_t begin_ = 0;
  std::uint32_t size_ = 0;
};

}  // namespace harrow::regex::cuda
