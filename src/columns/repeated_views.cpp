#include "columns/repeated_views.hpp"

#include <algorithm>

namespace harrow::columns {

bool RepeatedViews::are_common(const Source& source, RowRange range) {
  constexpr std::size_t kLeastRows = 512;
  constexpr std::size_t kSampledRows = 128;
  if (range.end - range.begin < kLeastRows || source.chunks[0].layout != Chunk::Layout::kViews)
    return false;
  RepeatedViews sample(source, range);
  sample.read(kSampledRows);
  // A short row is matched as fast as it is looked up.
  const auto is_long = [](Words view) {
    return static_cast<std::int32_t>(view.head) > StringView::kLongestInline;
  };
  const auto long_rows = std::ranges::count_if(sample.places(), [&](std::int64_t place) {
    return place != kNoRow && is_long(sample.views_[place]);
  });
  return long_rows - std::ranges::count_if(sample.views_.span(), is_long) >= kSampledRows / 4.0;
}

RepeatedViews::RepeatedViews(const Source& source, RowRange range)
    : source_(source), rest_(range), distinct_{.type = source.type} {}

bool RepeatedViews::read(std::size_t most_rows) {
  if (rest_.begin == rest_.end) return false;
  const Chunk& chunk = *std::ranges::partition_point(
      source_.chunks, [&](const Chunk& own) { return own.first_row + own.rows <= rest_.begin; });
  const std::size_t first = rest_.begin - chunk.first_row;
  const std::size_t rows = std::min({most_rows, chunk.rows - first, rest_.end - rest_.begin});
  std::int64_t* places = places_.resize(rows);
  Words* views = views_.resize(rows);
  std::size_t count = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    if (!chunk.validity.is_valid(first + row)) {
      places[row] = kNoRow;
      continue;
    }
    const auto view = load_unaligned<Words>(chunk.view(first + row));
    constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    std::uint16_t& slot = slots_[(view.head ^ view.tail) * kGoldenRatio >> (64 - kSlotBits)];
    if (slot >= count || views[slot] != view) {
      slot = count;
      views[count++] = view;
    }
    places[row] = slot;
  }
  views_.resize(count);
  distinct_.chunks = {{.layout = Chunk::Layout::kViews,
                       .rows = count,
                       .entries = views_.data(),
                       .view_buffers = chunk.view_buffers,
                       .view_buffer_sizes = chunk.view_buffer_sizes}};
  rest_.begin += rows;
  return true;
}

std::size_t RepeatedViews::first_row_of(std::size_t place) const {
  const std::span<const std::int64_t> all = places();
  return rest_.begin - (all.end() - std::ranges::find(all, static_cast<std::int64_t>(place)));
}

}  // namespace harrow::columns
