// A thread for each row, a tile of rows at a time. A warp takes as long as its longest row, so the
// block first sorts its rows by length, roughly. Rows that need no work then fill warps of their
// own.
#pragma once

#include "regex/cuda/kernels/matches.hpp"
#include "regex/cuda/kernels/tile.hpp"

namespace harrow::regex::cuda {

/// The shared memory after the tile: a count for each rank, and the threads in their new order.
constexpr std::uint32_t sorting_bytes(std::uint32_t threads) {
  return (kWarp + threads) * sizeof(std::uint32_t);
}

/// The thread whose item this one takes. `rank` is below `kWarp`.
template <class Block>
HARROW_INLINE std::uint32_t trade_by_rank(Block& block, std::uint32_t* shared, std::uint32_t rank,
                                          std::uint32_t seed) {
  const std::uint32_t lane = block.thread() % kWarp;
  std::uint32_t* order = shared + kWarp;
  if (block.thread() < kWarp) shared[lane] = 0;
  block.barrier();
  const std::uint32_t among_equals = atomic_add(shared + rank, 1);
  block.barrier();
  const std::uint32_t lower = sum_through_lane(block, shared[lane]) - shared[lane];
  order[block.shuffle(lower, rank) + among_equals] = block.thread();
  block.barrier();
  // A warp stays with one scheduler, so the longest rows must not always go to the same warp.
  const std::uint32_t turned =
      block.thread() + (seed * 0x9E3779B1 >> 16) * (block.size() / kWarp) / 0x10000 * kWarp;
  return order[turned < block.size() ? turned : turned - block.size()];
}

/// Calls `visit(row, text)` for each row of which a match is wanted. Only consecutive rows are
/// staged.
template <class Block, class Visit>
HARROW_INLINE void for_each_row(Block& block, const Search& search, TileShape shape,
                                Visit&& visit) {
  const Rows& rows = search.rows;
  const Items& items = search.items;
  auto* sorting = reinterpret_cast<std::uint32_t*>(block.shared() + shape.end());
  const std::size_t stride = std::size_t{block.count()} * block.size();
  for (std::size_t first = std::size_t{block.index()} * block.size(); first < items.count;
       first += stride) {
    const auto count =
        static_cast<std::uint32_t>(std::min<std::size_t>(block.size(), items.count - first));
    std::uint32_t rank = 0;
    if (block.thread() < count) {
      const std::uint32_t row = items[first + block.thread()];
      const std::uint32_t own = std::min(1 + (rows.text(row).size >> shape.rank_shift), kWarp - 1);
      rank = search.wanted(row) > 0 ? own : 0;
    }
    Tile tile(block.shared(), shape);
    if (items.list == nullptr)
      tile.start(block, rows, rows.offset(first), rows.offset(first + count));
    const std::uint32_t taken = trade_by_rank(block, sorting, rank, first);
    if (items.list == nullptr) tile.await(block);
    if (taken >= count) continue;
    const std::uint32_t row = items[first + taken];
    if (search.wanted(row) > 0) visit(row, tile.text(rows, row));
  }
}

}  // namespace harrow::regex::cuda
