// Turns the launch table, the rows' lengths and the device's properties into each launch's shape.
#pragma once

#include <cstdint>
#include <optional>

#include "regex/cuda/kernels/backtrack.hpp"
#include "regex/cuda/kernels/tile.hpp"
#include "regex/cuda/launch/launch_table.hpp"
#include "regex/cuda/runtime/backend.hpp"

namespace harrow::regex {

using cuda::LaunchShape;

/// The rows or matches of a launch.
struct Workload {
  std::uint32_t items;
  std::uint64_t mean_bytes;
  bool is_consecutive;
};

struct LiteralLaunch {
  LaunchShape shape;
  std::uint32_t rows_per_group;
  std::uint32_t blocks_per_group;
};

struct TileLaunch {
  LaunchShape shape;
  cuda::TileShape tile;
};

struct PieceLaunch : TileLaunch {
  std::uint32_t rows_per_group;
  std::uint32_t long_row_bytes;  // that are left for a block each
};

struct ScratchLaunch {
  LaunchShape shape;
  std::uint32_t threads;
  cuda::ScratchClass scratch_class;
  std::uint32_t words;  // for each thread
};

class LaunchPlanner {
 public:
  LaunchPlanner(const LaunchTable& table, const cuda::DeviceProperties& device)
      : table_(table), device_(device) {}

  const LaunchTable& table() const { return table_; }

  LaunchShape for_each(std::size_t count) const;
  LaunchShape survey(std::size_t rows) const;
  LaunchShape gather(std::size_t quads) const;
  LiteralLaunch literal_scan(Workload rows, std::uint32_t longest) const;

  /// How much of a table or program goes into shared memory: all or nothing.
  std::uint32_t shared_part(std::uint32_t table_bytes) const;
  TileLaunch thread_per_row(Workload rows, std::uint32_t shared_table_bytes) const;
  TileLaunch thread_per_match(Workload matches, std::uint32_t shared_table_bytes) const;
  /// For rows so long that a thread each would leave a multiprocessor few threads.
  std::optional<PieceLaunch> rows_in_pieces(Workload rows, std::uint32_t shared_table_bytes) const;
  PieceLaunch block_per_row(Workload rows, std::uint32_t shared_table_bytes) const;
  LaunchShape warp_per_row(Workload rows, std::uint32_t shared_table_bytes) const;

  /// The smallest scratch that is likely to do and is larger than `outgrown`, within the limit.
  std::optional<ScratchLaunch> backtracker(Workload items, const Machine& machine,
                                           const std::optional<ScratchLaunch>& outgrown) const;
  std::optional<ScratchLaunch> counters(Workload rows, const CounterMachine& machine,
                                        const std::optional<ScratchLaunch>& outgrown) const;
  std::optional<ScratchLaunch> pattern_set(std::uint32_t rows, std::uint32_t fixed_words,
                                           const std::optional<ScratchLaunch>& outgrown) const;

 private:
  ScratchLaunch scratch_launch(std::uint32_t items, cuda::ScratchClass size,
                               std::uint32_t words) const;
  std::optional<ScratchLaunch> global_scratch(std::uint32_t items, std::uint64_t least_words,
                                              const std::optional<ScratchLaunch>& outgrown) const;
  /// No more blocks than the device runs in a few waves: each then takes several turns.
  LaunchShape shape(std::uint64_t blocks, std::uint32_t block, std::uint32_t shared_bytes) const;
  TileLaunch window_launch(std::uint64_t blocks, std::uint32_t block,
                           std::uint32_t shared_table_bytes) const;
  std::uint32_t tile_for(std::uint64_t bytes) const;
  std::uint64_t resident_threads() const;

  LaunchTable table_;
  const cuda::DeviceProperties& device_;
};

}  // namespace harrow::regex
