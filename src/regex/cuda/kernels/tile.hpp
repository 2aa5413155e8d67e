// A stretch of the column, staged in shared memory by coalesced 16-byte copies. Threads then read
// their own rows from it a byte at a time, and from global memory where a row reaches outside.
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
  std::uint32_t staged_words;  // the places at which four staged bytes start

  HARROW_INLINE std::uint8_t operator[](std::uint32_t at) const {
    return at + shift < staged ? tile[swizzle(at + shift)] : bytes[at];
  }
  /// Requires four bytes of the row.
  HARROW_INLINE std::uint32_t word(std::uint32_t at) const {
    const std::uint32_t place = at + shift;
    if (place >= staged_words)
      return bytes[at] | bytes[at + 1] << 8 | bytes[at + 2] << 16 |
             std::uint32_t{bytes[at + 3]} << 24;
    const auto low = load_aligned<std::uint32_t>(tile + swizzle(place & ~3U));
    const auto high = load_aligned<std::uint32_t>(tile + swizzle((place + 3) & ~3U));
    return (std::uint64_t{high} << 32 | low) >> (place % 4 * 8);
  }
};

class Tile {
 public:
  /// It takes the start of the block's shared memory.
  HARROW_INLINE Tile(const std::uint8_t* shared) : shared_(shared) {}

  /// Stages as much of the offsets `[begin, end)` as fits. It has a barrier before and after.
  template <class Block>
  HARROW_INLINE void stage(Block& block, const Rows& rows, std::int64_t begin, std::int64_t end,
                           std::uint32_t capacity) {
    if (capacity == 0) return;
    begin_ = rows.aligned(begin);
    size_ = end - begin_ < capacity ? end - begin_ : capacity;
    block.barrier();
    for (std::uint32_t at = 16 * block.thread(); at < size_; at += 16 * block.size()) {
      std::uint8_t* to = block.shared() + swizzle(at);
      if (begin_ + at >= rows.begin && begin_ + at + 16 <= rows.end) {
        block.start_copy(to, rows.bytes + begin_ + at);
      } else {
        *reinterpret_cast<Quad*>(to) = rows.quad_at_edge(begin_ + at);
      }
    }
    block.end_copies();
    block.barrier();
  }

  HARROW_INLINE TiledText text(const Rows& rows, std::uint32_t row) const {
    const PlainText plain = rows.text(row);
    const std::int64_t shift = plain.bytes - rows.bytes - begin_;
    const bool overlaps = shift < size_ && shift + plain.size > 0;
    return {plain.bytes,
            plain.size,
            shared_,
            static_cast<std::uint32_t>(shift),
            overlaps ? size_ : 0,
            overlaps && size_ > 3 ? size_ - 3 : 0};
  }

 private:
  const std::uint8_t* shared_;
  std::int64_t begin_ = 0;
  std::uint32_t size_ = 0;
};

/// Calls `visit(row, text)` with a thread for each row. Only consecutive rows are staged.
template <class Block, class Visit>
HARROW_INLINE void for_each_row(Block& block, const Rows& rows, Items items,
                                std::uint32_t tile_bytes, Visit&& visit) {
  const std::size_t stride = std::size_t{block.count()} * block.size();
  for (std::size_t first = std::size_t{block.index()} * block.size(); first < items.count;
       first += stride) {
    const std::size_t end = std::min<std::size_t>(first + block.size(), items.count);
    Tile tile(block.shared());
    if (items.list == nullptr)
      tile.stage(block, rows, rows.offset(first), rows.offset(end), tile_bytes);
    if (first + block.thread() >= end) continue;
    const std::uint32_t row = items[first + block.thread()];
    visit(row, tile.text(rows, row));
  }
}

}  // namespace harrow::regex::cuda
