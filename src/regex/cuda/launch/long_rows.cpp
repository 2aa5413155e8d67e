#include "regex/cuda/launch/long_rows.hpp"

#include "regex/cuda/launch/search.hpp"

namespace harrow::regex::cuda {
namespace {

constexpr std::uint64_t kGrowth = 16;

/// Searches the first `most` stretches of each row that is left. Returns whether any was.
bool search_round(const Stream& stream, const Search& search, const CutPlan& cuts,
                  const SearchItems& run, std::uint32_t searched, std::uint32_t most) {
  const LaunchTable& table = stream.planner().table();
  const std::uint64_t text_bytes = search.rows.end - search.rows.begin;
  // Stretches are numbered in 32 bits, and each row may have one more than its bytes tell.
  const auto stretch_bytes = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(
      text_bytes / (UINT32_MAX - search.items.count) + 1, table.stretch_bytes, INT32_MAX));
  const auto counts = stream.allocate<std::uint32_t>(search.items.count);
  const ItemList short_rows(stream, search.items.count);
  stream.for_each(search.items.count,
                  CountStretches{search, table.long_row_bytes, stretch_bytes, searched, most,
                                 counts.data(), short_rows.queue()});
  const Offsets first = stream.offsets_of(counts.data(), search.items.count);
  Search part = search;
  part.items = short_rows.items(stream);
  run(part, std::min<std::uint64_t>(text_bytes / search.rows.count, table.long_row_bytes));
  if (first.total == 0) return false;

  const auto stretches = stream.allocate<Stretch>(first.total);
  const auto match_counts = stream.filled<std::uint32_t>(first.total);
  const auto plan = stream.upload(&cuts, 1);
  stream.for_each(first.total, CutStretches{search.rows, search.items, first.buffer.data(),
                                            plan.data(), stretch_bytes, stretches.data()});
  part.items = {nullptr, static_cast<std::uint32_t>(first.total)};
  stream.for_each(first.total,
                  CloseStretches{search.rows, stretch_bytes, part.items.count, stretches.data()});
  part.stretches = {stretches.data(), cuts.margin, match_counts.data()};
  const std::uint64_t mean_bytes = stretch_bytes + 2 * cuts.margin;
  run(part, mean_bytes);
  const Offsets before = stream.offsets_of(match_counts.data(), first.total);
  stream.for_each(search.items.count,
                  SettleLongRows{search, first.buffer.data(), before.buffer.data()});
  part.stretches.matches_before = before.buffer.data();
  if (search.wants_spans() && before.total > 0) run(part, mean_bytes);
  return true;
}

}  // namespace

void search_in_stretches(const Stream& stream, const Search& search, const CutPlan& cuts,
                         const SearchItems& run) {
  // A row's first match is often near its start, so each round looks further in the rows without.
  const bool wants_first = search.pass == Pass::kPresence || search.pass == Pass::kFirstSpan;
  std::uint32_t searched = 0;
  std::uint32_t most = wants_first ? 2 : UINT32_MAX;
  while (searched < most && search_round(stream, search, cuts, run, searched, most))
    searched = std::exchange(most, std::min<std::uint64_t>(kGrowth * most, UINT32_MAX));
}

}  // namespace harrow::regex::cuda
