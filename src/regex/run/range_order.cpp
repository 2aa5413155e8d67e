#include "regex/run/range_order.hpp"

#include <algorithm>
#include <atomic>
#include <iterator>
#include <optional>
#include <ranges>
#include <vector>

#include "base/thread_pool.hpp"
#include "regex/matches/match_error.hpp"

namespace harrow::regex {
namespace {

/// Threads meet after this many ranges each, which bounds the results that wait behind a slow one.
constexpr std::size_t kRangesPerWave = 32;
/// Only a giant row makes a range this large.
constexpr std::size_t kGiantWork = std::size_t{4} << 20;

void run_in_waves(std::size_t count, std::size_t threads,
                  const std::function<void(std::size_t)>& task) {
  const std::size_t wave = threads * kRangesPerWave;
  for (std::size_t first = 0; first < count; first += wave)
    run_tasks(std::min(wave, count - first), threads, [&](std::size_t i) { task(first + i); });
}

}  // namespace

/// A giant row that cannot be cut keeps its thread for long. So it is begun first, and nobody
/// waits.
void run_ranges(std::span<const columns::RowRange> ranges, std::size_t threads,
                const std::function<void(std::size_t)>& task) {
  const auto is_giant = [&](std::size_t i) { return ranges[i].work >= kGiantWork; };
  const auto all = std::views::iota(std::size_t{0}, ranges.size());
  std::vector<std::size_t> order;
  std::ranges::copy_if(all, std::back_inserter(order), is_giant);
  if (order.empty()) return run_in_waves(ranges.size(), threads, task);
  std::ranges::remove_copy_if(all, std::back_inserter(order), is_giant);
  std::vector<std::optional<RowError>> troubles(ranges.size());
  std::atomic<std::size_t> end = ranges.size();
  run_tasks(order.size(), threads, [&](std::size_t turn) {
    const std::size_t i = order[turn];
    try {
      if (i < end) task(i);
    } catch (const RowError& error) {
      troubles[i] = error;
      // A race here can only keep later ranges at work.
      if (i < end) end = i;
    }
  });
  for (const std::optional<RowError>& error : troubles) {
    if (error) throw RowError(*error);
  }
}

}  // namespace harrow::regex
