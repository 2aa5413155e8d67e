#include "columns/batch_reader.hpp"

#include <algorithm>
#include <ranges>
#include <string>

#include "base/prefetch.hpp"
#include "columns/arrow_checks.hpp"
#include "harrow/regex/error.hpp"

namespace harrow::columns {
namespace {

constexpr std::size_t kMostRows = 4096;
/// A row costs about as much as this many bytes of text.
constexpr std::size_t kRowOverhead = 16;
constexpr std::size_t kBytesWorthBatch = std::size_t{16} << 10;

[[noreturn]] void fail_near(std::size_t row, const std::string& problem) {
  fail_as_malformed(problem + " near row " + std::to_string(row));
}

std::size_t mean_view_length(const Chunk& chunk) {
  constexpr std::size_t kSamples = 32;
  std::size_t total = 0;
  for (std::size_t i = 0; i < kSamples; ++i) {
    const std::size_t row = i * chunk.rows / kSamples;
    if (!chunk.validity.is_valid(row)) continue;
    total += std::max(0, load_unaligned<std::int32_t>(chunk.view(row)));
  }
  return total / kSamples;
}

/// Empty if there is no such buffer.
std::span<const std::uint8_t> view_buffer(const Chunk& chunk, std::int32_t index) {
  if (static_cast<std::size_t>(index) >= chunk.view_buffers.size()) return {};
  const auto size = load_unaligned<std::int64_t>(chunk.view_buffer_sizes + index);
  if (size < 0 || chunk.view_buffers[index] == nullptr) return {};
  return {static_cast<const std::uint8_t*>(chunk.view_buffers[index]),
          static_cast<std::size_t>(size)};
}

/// Takes the rows from `first + rows` on whose text follows that of the row before, while their
/// offsets stay within `most_bytes`. Returns the number of rows with them.
std::uint32_t follow_run(const Chunk& chunk, std::size_t first, std::uint32_t rows,
                         std::size_t most_rows, std::size_t most_bytes, std::uint32_t* offsets) {
  constexpr std::size_t kPlace = offsetof(StringView, buffer);  // and the offset above it
  const std::uint8_t* views = chunk.view(first);
  const Validity validity = chunk.validity;
  const std::uint64_t origin =
      load_unaligned<std::uint64_t>(chunk.view(first + rows - 1) + kPlace) -
      (std::uint64_t{offsets[rows - 1]} << 32);
  for (std::size_t bytes = offsets[rows]; rows < most_rows; offsets[++rows] = bytes) {
    const std::uint8_t* view = views + rows * sizeof(StringView);
    prefetch_near(view, kScanAhead);
    const std::size_t length = load_unaligned<std::uint32_t>(view);
    if (length <= StringView::kLongestInline || bytes + length > most_bytes ||
        load_unaligned<std::uint64_t>(view + kPlace) != origin + (bytes << 32) ||
        !validity.is_valid(first + rows)) {
      break;
    }
    bytes += length;
  }
  return rows;
}

/// The work in a chunk's first `rows` rows.
std::size_t work_before(const Chunk& chunk, std::size_t rows) {
  if (rows == 0) return 0;
  if (chunk.layout == Chunk::Layout::kViews) return rows * (mean_view_length(chunk) + kRowOverhead);
  // Offsets between the two ends are not checked yet.
  return rows * kRowOverhead +
         (std::clamp(chunk.offset(rows), chunk.offset(0), chunk.offset(chunk.rows)) -
          chunk.offset(0));
}

}  // namespace

std::size_t text_bytes(const Source& source) {
  std::size_t bytes = 0;
  for (const Chunk& chunk : source.chunks) {
    bytes += work_before(chunk, chunk.rows) - chunk.rows * kRowOverhead;
  }
  return bytes;
}

std::size_t work_of(const Source& source) {
  return text_bytes(source) + source.text_rows() * kRowOverhead;
}

std::vector<RowRange> divide_rows(const Source& source, std::size_t most, std::size_t least_bytes) {
  const std::size_t total = work_of(source);
  const std::size_t share = std::max(least_bytes, total / most + 1);
  std::vector<RowRange> ranges{{0, source.text_rows(), total}};
  std::size_t done = 0;
  std::size_t next_cut = share;
  for (const Chunk& chunk : source.chunks) {
    const std::size_t work = work_before(chunk, chunk.rows);
    for (; next_cut <= done + work && next_cut + share / 2 < total; next_cut += share) {
      const auto rows = std::views::iota(std::size_t{0}, chunk.rows + 1);
      const std::size_t cut = *std::ranges::partition_point(
          rows, [&](std::size_t row) { return done + work_before(chunk, row) < next_cut; });
      const RowRange rest{chunk.first_row + cut, source.text_rows(),
                          total - done - work_before(chunk, cut)};
      if (rest.begin <= ranges.back().begin || rest.begin == rest.end) continue;
      ranges.back().end = rest.begin;
      ranges.back().work -= std::min(rest.work, ranges.back().work);
      ranges.push_back(rest);
    }
    done += work;
  }
  return ranges;
}

BatchReader::BatchReader(const Source& source, RowRange range, bool allows_gaps)
    : is_dictionary_(source.is_dictionary),
      allows_gaps_(allows_gaps),
      chunk_(std::to_address(std::ranges::partition_point(
          source.chunks,
          [&](const Chunk& chunk) { return chunk.first_row + chunk.rows <= range.begin; }))),
      range_(range),
      row_(range.begin) {}

std::optional<Batch> BatchReader::next(std::size_t target_bytes) {
  if (row_ == range_.end) return std::nullopt;
  while (row_ == chunk_->first_row + chunk_->rows) ++chunk_;
  const Chunk& chunk = *chunk_;
  const std::size_t first = row_ - chunk.first_row;
  const std::size_t most_rows = std::min({kMostRows, chunk.rows - first, range_.end - row_});
  Batch batch;
  switch (chunk.layout) {
    case Chunk::Layout::kOffsets32:
      batch = read_offsets<std::int32_t>(chunk, first, most_rows, target_bytes);
      break;
    case Chunk::Layout::kOffsets64:
      batch = read_offsets<std::int64_t>(chunk, first, most_rows, target_bytes);
      break;
    case Chunk::Layout::kViews: batch = read_views(chunk, first, most_rows, target_bytes);
  }
  if (chunk.validity.bits != nullptr) {
    validity_.clear();
    validity_.append(chunk.validity.bits, chunk.validity.first + first, batch.rows);
    batch.validity = &validity_;
  }
  if (chunk.layout != Chunk::Layout::kViews) {
    // Foreign buffers have no padding, so their last rows are read from a copy.
    const auto following = chunk.offset(chunk.rows) - chunk.offset(first + batch.rows);
    if (following + chunk.spare_bytes < kPadding || has_text_under_nulls(batch)) {
      batch = copy_valid_rows(batch);
    }
  }
  batch.first_row = row_;
  row_ += batch.rows;
  work_read_ += batch.bytes() + kRowOverhead * batch.rows;
  return batch;
}

template <class Offset>
Batch BatchReader::read_offsets(const Chunk& chunk, std::size_t first, std::size_t most_rows,
                                std::size_t target_bytes) {
  using Unsigned = std::make_unsigned_t<Offset>;
  const auto* entries = static_cast<const std::uint8_t*>(chunk.entries) + first * sizeof(Offset);
  const auto entry = [entries](std::size_t i) {
    return load_unaligned<Unsigned>(entries + i * sizeof(Offset));
  };
  const Unsigned base = entry(0);
  std::size_t rows = std::clamp<std::size_t>(target_bytes / bytes_per_row_, 1, most_rows);
  while (rows > 1 && entry(rows) - base > 2 * target_bytes) rows /= 2;
  // Only the rows that lack padding need be copied, if that saves more than one batch more costs.
  const Unsigned readable = chunk.offset(chunk.rows) + chunk.spare_bytes;
  while (rows > 1 && readable - entry(rows) < kPadding && entry(rows - 1) - base > kBytesWorthBatch)
    --rows;
  const Unsigned bytes = entry(rows) - base;

  std::uint32_t* offsets = offsets_.resize(rows + 1 + kOffsetSentinels);
  Unsigned signs = base;  // the top bit is set by a negative offset or a negative length
  offsets[0] = 0;
  for (std::size_t i = 1; i <= rows; ++i) {
    signs |= entry(i) | (entry(i) - entry(i - 1));
    offsets[i] = static_cast<std::uint32_t>(entry(i) - base);
  }
  if (static_cast<Offset>(signs) < 0 || chunk.offset(first) < chunk.offset(0) ||
      chunk.offset(first + rows) > chunk.offset(chunk.rows)) {
    fail_near(row_, "its offsets are negative or run backwards");
  }
  if (bytes > INT32_MAX) {
    // The batch is this one row.
    if (chunk.validity.is_valid(first)) refuse_long_row();
    offsets[1] = 0;
  }
  std::fill_n(offsets + rows + 1, kOffsetSentinels, UINT32_MAX);
  bytes_per_row_ = bytes / rows + 1;
  // The next batch's offsets arrive while this one is matched.
  for (std::size_t at = 0; at < rows * sizeof(Offset); at += 64)
    prefetch(entries, rows * sizeof(Offset) + at);
  return {.text = chunk.bytes + base,
          .offsets = offsets,
          .rows = static_cast<std::uint32_t>(rows),
          .is_in_place = true};
}

/// It takes the rows that lie in order in one buffer. Nothing if they are few, short or gapless.
std::optional<Batch> BatchReader::read_views_with_gaps(const Chunk& chunk, std::size_t first,
                                                       std::size_t most_rows,
                                                       std::size_t target_bytes) {
  constexpr std::int64_t kWidestGap = 16;
  constexpr std::size_t kLeastMeanBytes =
      96;  // shorter rows are copied sooner than gaps are matched
  const auto head = load_unaligned<StringView>(chunk.view(first));
  if (head.length <= StringView::kLongestInline || head.offset < 0 ||
      !chunk.validity.is_valid(first)) {
    return std::nullopt;
  }
  const std::span<const std::uint8_t> buffer = view_buffer(chunk, head.buffer);
  const std::int64_t most_bytes = std::min<std::int64_t>(
      target_bytes, std::ssize(buffer) - static_cast<std::int64_t>(kPadding) - head.offset);
  std::uint32_t* offsets = offsets_.resize(most_rows + 1 + kOffsetSentinels);
  std::uint32_t* all = gap_offsets_.resize(2 * most_rows + 1 + kOffsetSentinels);
  offsets[0] = all[0] = 0;
  std::uint32_t rows = 0;
  for (std::int64_t end = 0; rows < most_rows; ++rows) {
    prefetch_near(chunk.view(first + rows), kScanAhead);
    const auto view = load_unaligned<StringView>(chunk.view(first + rows));
    std::int64_t start = end;
    if (view.length != 0 && chunk.validity.is_valid(first + rows)) {
      start = std::int64_t{view.offset} - head.offset;
      if (view.length <= StringView::kLongestInline || view.buffer != head.buffer || start < end ||
          start > end + kWidestGap || start + view.length > most_bytes ||
          (rows == 1 && start == end)) {
        break;
      }
      end = start + view.length;
    }
    all[2 * rows + 1] = start;
    offsets[rows + 1] = all[2 * rows + 2] = end;
  }
  const bool is_cut_short = rows < most_rows && offsets[rows] < target_bytes / 4;
  if (rows < 2 || is_cut_short || offsets[rows] < kLeastMeanBytes * rows) return std::nullopt;
  std::fill_n(offsets + rows + 1, kOffsetSentinels, UINT32_MAX);
  std::fill_n(all + 2 * rows + 1, kOffsetSentinels, UINT32_MAX);
  return Batch{.text = buffer.data() + head.offset,
               .offsets = offsets,
               .rows = rows,
               .is_in_place = true,
               .gap_offsets = all};
}

Batch BatchReader::read_views(const Chunk& chunk, std::size_t first, std::size_t most_rows,
                              std::size_t target_bytes) {
  if (allows_gaps_) {
    if (const auto batch = read_views_with_gaps(chunk, first, most_rows, target_bytes))
      return *batch;
  }
  std::uint32_t* offsets = offsets_.resize(most_rows + 1 + kOffsetSentinels);
  offsets[0] = 0;
  gathered_.clear();
  // Producers mostly write long rows one after another, and such a run is copied at once, if at
  // all.
  std::span<const std::uint8_t> run;
  std::size_t bytes_after_run = 0;
  std::uint32_t rows = 0;
  while (rows < most_rows) {
    const std::size_t bytes = offsets[rows];
    const bool is_valid = chunk.validity.is_valid(first + rows);
    const auto view =
        is_valid ? load_unaligned<StringView>(chunk.view(first + rows)) : StringView{};
    if (view.length < 0) fail_near(row_ + rows, "a view has a negative length");
    if (rows > 0 && bytes + view.length > target_bytes) break;
    offsets[++rows] = bytes + view.length;
    if (view.length == 0) continue;
    if (view.length <= StringView::kLongestInline) {
      gathered_.append(std::exchange(run, {}));
      std::memcpy(gathered_.extend(view.length),
                  chunk.view(first + rows - 1) + offsetof(StringView, prefix),
                  StringView::kLongestInline);
      continue;
    }
    const std::span<const std::uint8_t> buffer = view_buffer(chunk, view.buffer);
    if (view.offset < 0 || std::int64_t{view.offset} + view.length > std::ssize(buffer)) {
      fail_near(row_ + rows - 1, "a view points outside its buffers");
    }
    const std::span<const std::uint8_t> text = buffer.subspan(view.offset);
    const std::size_t most_bytes =
        std::min({target_bytes, bytes + text.size(), bytes + (INT32_MAX - view.offset)});
    rows = follow_run(chunk, first, rows, most_rows, most_bytes, offsets);
    if (text.data() != std::to_address(run.end())) {
      for (std::size_t at = 0; at < std::min(run.size(), kScanAhead); at += 64)
        prefetch_near(text.data(), kScanAhead + at);
      gathered_.append(std::exchange(run, text.first(0)));
    }
    run = {run.data(), run.size() + offsets[rows] - bytes};
    bytes_after_run = text.size() - (offsets[rows] - bytes);
  }
  std::fill_n(offsets + rows + 1, kOffsetSentinels, UINT32_MAX);
  if (gathered_.empty() && bytes_after_run >= kPadding) {
    return {.text = run.data(), .offsets = offsets, .rows = rows, .is_in_place = true};
  }
  gathered_.append(run);
  return gathered_batch(rows);
}

void BatchReader::refuse_long_row() const {
  const std::string number = std::to_string(row_);
  throw RowLimitError(
      (is_dictionary_ ? "entry " + number + " of the dictionary" : "row " + number) +
          " is past the limit of 2 GiB for one row",
      row_);
}

Batch BatchReader::gathered_batch(std::uint32_t rows) {
  std::fill_n(gathered_.extend(0), kPadding, 0);
  return {.text = gathered_.data(), .offsets = offsets_.data(), .rows = rows};
}

bool BatchReader::has_text_under_nulls(const Batch& batch) const {
  if (batch.validity == nullptr) return false;
  bool found = false;
  validity_.for_each_zero(
      [&](std::size_t row) { found |= batch.offsets[row] != batch.offsets[row + 1]; });
  return found;
}

Batch BatchReader::copy_valid_rows(const Batch& batch) {
  gathered_.clear();
  if (batch.validity == nullptr) {
    gathered_.append({batch.text, batch.bytes()});
    return gathered_batch(batch.rows);
  }
  std::uint32_t* offsets = offsets_.data();
  for (std::uint32_t row = 0, begin = 0; row < batch.rows; ++row) {
    const std::uint32_t end = offsets[row + 1];
    if (batch.is_valid(row)) gathered_.append({batch.text + begin, batch.text + end});
    offsets[row + 1] = gathered_.size();
    begin = end;
  }
  Batch copy = gathered_batch(batch.rows);
  copy.validity = batch.validity;
  return copy;
}

}  // namespace harrow::columns
