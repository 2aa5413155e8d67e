// The kernels of the step program: a thread for each row, or a warp for each long one.
#pragma once

#include "regex/cuda/kernels/first_path.hpp"
#include "regex/cuda/kernels/row_tiles.hpp"

namespace harrow::regex::cuda {

struct StepSearch : Search {
  StepProgram program;
  bool is_anchored;
  TileShape tile_shape;

  template <class Team>
  HARROW_INLINE void search_row(StepTables steps, Team team, bool is_leader, std::uint32_t row,
                                const TiledText& text) const {
    FirstPath path(program, steps, team, text, text.size);
    const std::uint32_t start = is_anchored ? 0 : path.likely_start();
    const std::uint32_t end = path.follow(start, matches, row);
    if (!is_leader) return;
    if (end != path.kFailed) {
      if (wants_spans()) record(row, row, {start, end});
      settle(row, 1);
    } else if (path.is_in_doubt()) {
      deferred.push(row);
    }
  }
};

struct StepRows : StepSearch {
  static constexpr const char* kName = "step_rows";

  std::uint32_t long_row_bytes;
  Queue long_rows;

  template <class Block>
  HARROW_INLINE void operator()(Block& block) const {
    program.with_tables(block, block.shared(), [&](StepTables steps) HARROW_INLINE_LAMBDA {
      for_each_row(block, *this, tile_shape, [&](std::uint32_t row, const TiledText& text) {
        text.size >= long_row_bytes ? long_rows.push(row)
                                    : search_row(steps, Alone(), true, row, text);
      });
    });
  }
};

struct StepLongRows : StepSearch {
  static constexpr const char* kName = "step_long_rows";

  template <class Block>
  HARROW_INLINE void operator()(Block& block) const {
    program.with_tables(block, block.shared(), [&](StepTables steps) HARROW_INLINE_LAMBDA {
      const std::size_t warps = block.size() / kWarp;
      for (std::size_t item = block.index() * warps + block.thread() / kWarp; item < items.count;
           item += block.count() * warps) {
        search_row(steps, Together<Block>{block}, block.thread() % kWarp == 0, items[item],
                   Tile(block.shared(), {}).text(rows, items[item]));
      }
    });
  }
};

}  // namespace harrow::regex::cuda
