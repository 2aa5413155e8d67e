#include "regex/cuda/launch/launch_planner.hpp"

#include <algorithm>
#include <bit>

#include "regex/cuda/kernels/dfa_pieces.hpp"
#include "regex/cuda/kernels/literal_scan.hpp"
#include "regex/engines/counters/counts_ahead.hpp"

namespace harrow::regex {
namespace {

using cuda::kWarp;
using cuda::ScratchClass;

constexpr std::uint32_t kMostRowsPerGroup = 2048;
/// What the driver takes of a multiprocessor's shared memory for each block.
constexpr std::uint32_t kSharedOverhead = 1024;
constexpr std::uint32_t kLeastFrames = 16;
constexpr std::uint64_t kScratchGrowth = 8;
constexpr std::uint64_t kMostScratchWords = kMostScratchBytes / sizeof(std::uint32_t) * 2;

constexpr std::uint64_t divide_up(std::uint64_t count, std::uint64_t size) {
  return (count + size - 1) / size;
}

}  // namespace

std::uint64_t LaunchPlanner::resident_threads() const {
  return std::uint64_t{device_.multiprocessors} * device_.threads_per_multiprocessor;
}

LaunchShape LaunchPlanner::shape(std::uint64_t blocks, std::uint32_t block,
                                 std::uint32_t shared_bytes) const {
  const std::uint32_t resident = std::clamp(
      std::min(device_.threads_per_multiprocessor / block,
               device_.shared_bytes_per_multiprocessor / (shared_bytes + kSharedOverhead)),
      1U, device_.blocks_per_multiprocessor);
  const std::uint64_t most = std::uint64_t{resident} * device_.multiprocessors * table_.waves;
  return {static_cast<std::uint32_t>(std::clamp<std::uint64_t>(blocks, 1, most)), block,
          shared_bytes};
}

LaunchShape LaunchPlanner::for_each(std::size_t count) const {
  const std::uint32_t block =
      std::min<std::uint64_t>(table_.plain_block, divide_up(count, kWarp) * kWarp);
  return shape(divide_up(count, block), block, 0);
}

LaunchShape LaunchPlanner::survey(std::size_t rows) const {
  // Each warp ends with an update of the same word, so there are few.
  constexpr std::uint64_t kLeastRowsPerThread = 8;
  return for_each(std::min(divide_up(rows, kLeastRowsPerThread), resident_threads()));
}

LaunchShape LaunchPlanner::gather(std::size_t quads) const {
  LaunchShape launch = for_each(divide_up(quads, table_.gather_quads));
  launch.shared_bytes = launch.block * table_.gather_quads * sizeof(cuda::Quad);
  return launch;
}

LiteralLaunch LaunchPlanner::literal_scan(Workload rows, std::uint32_t longest) const {
  const std::uint64_t mean = std::max<std::uint64_t>(rows.mean_bytes, 1);
  // A group counts its quads in 32 bits.
  const std::uint64_t most_rows =
      std::min<std::uint64_t>(kMostRowsPerGroup, (std::uint64_t{16} << 30) / (longest + 1));
  const std::uint32_t rows_per_group =
      std::clamp<std::uint64_t>(table_.literal_group_bytes / mean, 1, most_rows);
  const std::uint64_t groups = divide_up(rows.items, rows_per_group);
  // Each thread has a quad at least, which also keeps their stride within 32 bits.
  const std::uint64_t block_bytes = std::max<std::uint64_t>(
      table_.literal_group_bytes, table_.literal_block * sizeof(cuda::Quad));
  const std::uint32_t blocks_per_group =
      std::clamp<std::uint64_t>(mean / block_bytes, 1, INT32_MAX / groups + 1);
  const std::uint32_t shared_bytes = cuda::ScanLiterals::shared_bytes(rows_per_group);
  return {
      {static_cast<std::uint32_t>(groups * blocks_per_group), table_.literal_block, shared_bytes},
      rows_per_group,
      blocks_per_group};
}

std::uint32_t LaunchPlanner::shared_part(std::uint32_t table_bytes) const {
  return table_bytes <= std::min(table_.table_bytes, device_.shared_bytes_per_block / 4)
             ? table_bytes
             : 0;
}

std::uint32_t LaunchPlanner::tile_for(std::uint64_t bytes) const {
  const std::uint64_t most = std::min(table_.tile_bytes, device_.shared_bytes_per_block / 2);
  return std::min(bytes + cuda::kTileGranule + 2 * sizeof(cuda::Quad), most) / cuda::kTileGranule *
         cuda::kTileGranule;
}

TileLaunch LaunchPlanner::thread_per_row(Workload rows, std::uint32_t shared_table_bytes) const {
  // With a margin, as some blocks' rows are longer than the mean.
  const std::uint64_t row_bytes =
      std::min<std::uint64_t>(rows.mean_bytes, table_.long_row_bytes) * 9 / 8 + 1;
  std::uint64_t warps =
      std::min<std::uint64_t>(table_.row_block / kWarp, divide_up(rows.items, kWarp));
  const bool is_staged = rows.is_consecutive && table_.tile_bytes > 0;
  if (is_staged)
    warps = std::clamp<std::uint64_t>(table_.tile_bytes / (row_bytes * kWarp), 1, warps);
  const std::uint32_t block = warps * kWarp;
  // The ranks then reach from two to four times the mean.
  const cuda::TileShape tile{shared_table_bytes, is_staged ? tile_for(block * row_bytes) : 0,
                             static_cast<std::uint32_t>(std::bit_width(row_bytes / (kWarp / 2)))};
  return {shape(divide_up(rows.items, block), block, tile.end() + cuda::sorting_bytes(block)),
          tile};
}

TileLaunch LaunchPlanner::thread_per_match(Workload matches,
                                           std::uint32_t shared_table_bytes) const {
  matches.is_consecutive = matches.mean_bytes <= table_.staged_match_bytes;
  return thread_per_row(matches, shared_table_bytes);
}

TileLaunch LaunchPlanner::window_launch(std::uint64_t blocks, std::uint32_t block,
                                        std::uint32_t shared_table_bytes) const {
  const std::uint64_t window = std::uint64_t{block} * table_.piece_bytes;
  const std::uint32_t tile_bytes =
      table_.tile_bytes == 0
          ? 0
          : std::min<std::uint64_t>(divide_up(window + 2 * sizeof(cuda::Quad), cuda::kTileGranule),
                                    device_.shared_bytes_per_block / 2 / cuda::kTileGranule) *
                cuda::kTileGranule;
  const cuda::TileShape tile{shared_table_bytes, tile_bytes};
  return {shape(blocks, block, tile.end() + cuda::DfaPieces::exchange_bytes(block)), tile};
}

std::optional<PieceLaunch> LaunchPlanner::rows_in_pieces(Workload rows,
                                                         std::uint32_t shared_table_bytes) const {
  constexpr std::uint32_t kWindowsPerGroup = 8;
  const std::uint32_t block = table_.long_row_block;
  const std::uint32_t window_bytes = block * table_.piece_bytes;
  if (!rows.is_consecutive || rows.mean_bytes < table_.middling_row_bytes ||
      rows.mean_bytes >= window_bytes)
    return std::nullopt;
  const std::uint32_t rows_per_group =
      std::min<std::uint64_t>(kWindowsPerGroup * window_bytes / (rows.mean_bytes + 1), block);
  return PieceLaunch{
      window_launch(divide_up(rows.items, rows_per_group), block, shared_table_bytes),
      rows_per_group, 2 * window_bytes};
}

PieceLaunch LaunchPlanner::block_per_row(Workload rows, std::uint32_t shared_table_bytes) const {
  // Larger blocks wait more for each other, so they are only for rows too few to fill the device.
  const std::uint64_t useful =
      std::min(resident_threads() / 2 / rows.items, rows.mean_bytes / table_.piece_bytes);
  const std::uint64_t least = std::min<std::uint64_t>(
      table_.long_row_block, divide_up(rows.mean_bytes + 1, table_.piece_bytes));
  const std::uint32_t block =
      divide_up(std::clamp<std::uint64_t>(useful, least, cuda::kLargestBlock), kWarp) * kWarp;
  return {window_launch(rows.items, block, shared_table_bytes), 1, 0};
}

LaunchShape LaunchPlanner::warp_per_row(Workload rows, std::uint32_t shared_table_bytes) const {
  const std::uint32_t warps = std::min(table_.long_row_block / kWarp, rows.items);
  return shape(divide_up(rows.items, warps), warps * kWarp, shared_table_bytes);
}

ScratchLaunch LaunchPlanner::scratch_launch(std::uint32_t items, ScratchClass size,
                                            std::uint32_t words) const {
  std::uint64_t threads = items;
  if (size == ScratchClass::kGlobal) {
    const std::uint64_t budget = std::min<std::uint64_t>(
        std::uint64_t{table_.global_scratch_mebibytes} << 20, device_.memory_bytes / 8);
    threads = std::clamp<std::uint64_t>(budget / sizeof(std::uint32_t) / words, 1,
                                        std::min(threads, resident_threads()));
  }
  const std::uint32_t block =
      std::min<std::uint64_t>(table_.backtrack_block, divide_up(threads, kWarp) * kWarp);
  const LaunchShape launch =
      shape(divide_up(threads, block), block,
            size == ScratchClass::kShared ? block * words * sizeof(std::uint32_t) : 0);
  return {launch, static_cast<std::uint32_t>(std::min(threads, std::uint64_t{launch.grid} * block)),
          size, words};
}

std::optional<ScratchLaunch> LaunchPlanner::global_scratch(
    std::uint32_t items, std::uint64_t least_words,
    const std::optional<ScratchLaunch>& outgrown) const {
  if (outgrown && outgrown->words == kMostScratchWords) return std::nullopt;
  const std::uint64_t wanted = std::max({least_words, std::uint64_t{table_.global_scratch_words},
                                         outgrown ? kScratchGrowth * outgrown->words : 0});
  return scratch_launch(items, ScratchClass::kGlobal, std::min(wanted, kMostScratchWords));
}

std::optional<ScratchLaunch> LaunchPlanner::backtracker(
    Workload items, const Machine& machine, const std::optional<ScratchLaunch>& outgrown) const {
  // An attempt seldom reads more than a part of a long row.
  constexpr std::uint64_t kLikelyReach = 256;
  const std::uint64_t memo =
      cuda::memo_words(machine.memo, std::min(items.mean_bytes, kLikelyReach) + 1);
  const std::uint64_t likely =
      2 * machine.slot_count + 2 * std::max<std::uint64_t>(memo, 2 * kLeastFrames);
  const std::uint32_t shared_words = std::min<std::uint64_t>(
      table_.shared_scratch_words,
      device_.shared_bytes_per_block / sizeof(std::uint32_t) / table_.backtrack_block);
  for (const auto& [size, words] : {std::pair(ScratchClass::kLocal, cuda::Backtrack::kLocalWords),
                                    {ScratchClass::kShared, shared_words}}) {
    if (static_cast<std::uint32_t>(size) >= table_.first_scratch_class && words >= likely &&
        (!outgrown || words > outgrown->words)) {
      return scratch_launch(items.items, size, words);
    }
  }
  return global_scratch(items.items, likely, outgrown);
}

std::optional<ScratchLaunch> LaunchPlanner::counters(
    Workload rows, const CounterMachine& machine,
    const std::optional<ScratchLaunch>& outgrown) const {
  // Twice the words, for longer rows and for the backtracker.
  const std::uint64_t likely = 2 * CountLayout(machine, rows.mean_bytes, false).words;
  return global_scratch(rows.items, 2 * machine.backtracker.slot_count + likely, outgrown);
}

std::optional<ScratchLaunch> LaunchPlanner::pattern_set(
    std::uint32_t rows, std::uint32_t fixed_words,
    const std::optional<ScratchLaunch>& outgrown) const {
  return global_scratch(rows, std::uint64_t{fixed_words} + table_.global_scratch_words, outgrown);
}

}  // namespace harrow::regex
