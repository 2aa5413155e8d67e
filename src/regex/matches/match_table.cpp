#include "regex/matches/match_table.hpp"

#include <algorithm>
#include <numeric>

namespace harrow::regex {

MatchTable::MatchTable(const Query& query) {
  if (!query.wants_spans()) return;
  columns_.resize(query.groups.size() + 1);
  column_of_ = {0};
  for (std::uint32_t i = 0; i < query.groups.size(); ++i) {
    if (query.groups[i] >= column_of_.size()) column_of_.resize(query.groups[i] + 1, kNoColumn);
    column_of_[query.groups[i]] = i + 1;
  }
}

void MatchTable::reset(std::uint32_t rows) {
  counts_.assign(rows, 0);
  resize(0);
}

void MatchTable::resize(std::size_t matches) {
  if (columns_.empty()) return;
  for (SpanColumn& column : columns_) column.resize(matches);
  for (SpanColumn& column : std::span(columns_).subspan(1)) {
    const SpanView spans = column.view();
    for (std::size_t i = size_; i < matches; ++i) spans[i] = Span{kUnset, kUnset};
  }
  size_ = matches;
}

void MatchTable::add_match(std::uint32_t row, Span span) {
  ++counts_[row];
  if (columns_.empty()) return;
  resize(size_ + 1);
  spans(0)[size_ - 1] = span;
}

void MatchTable::append_spans(const MatchTable& other, std::size_t first, std::size_t end,
                              std::uint32_t shift) {
  const std::size_t own = size_;
  resize(own + end - first);
  for (std::uint32_t column = 0; column < columns_.size(); ++column) {
    const ConstSpanView from = other.spans(column);
    const SpanView to = spans(column);
    for (std::size_t i = 0; i < end - first; ++i) {
      const std::uint32_t by = from[first + i].start == kUnset ? 0 : shift;
      to[own + i] = Span{from[first + i].start + by, from[first + i].end + by};
    }
  }
}

void MatchTable::drop_matches(std::uint32_t row) { resize(size_ - std::exchange(counts_[row], 0)); }

void MatchTable::select(std::span<const std::uint32_t> matches) {
  for (SpanColumn& column : columns_) {
    spare_column_.resize(matches.size());
    const ConstSpanView from = column.view();
    const SpanView to = spare_column_.view();
    for (std::size_t i = 0; i < matches.size(); ++i) to[i] = Span(from[matches[i]]);
    std::swap(column, spare_column_);
    size_ = matches.size();
  }
}

template <class Kept>
void MatchTable::keep_by_row(End end, Kept kept) {
  order_.clear();
  std::uint32_t first = 0;
  for (std::uint32_t row = 0; row < counts_.size(); ++row) {
    const std::uint32_t had = counts_[row];
    counts_[row] = kept(row, had);
    if (columns_.empty()) continue;
    std::uint32_t* indices = order_.extend(counts_[row]);
    std::iota(indices, indices + counts_[row],
              first + (end == End::kLast ? had - counts_[row] : 0));
    first += had;
  }
  select(order_.span());
}

void MatchTable::keep(End end, std::size_t most) {
  keep_by_row(end, [most](std::uint32_t, std::size_t count) { return std::min(count, most); });
}

void MatchTable::drop_covered() {
  const ConstSpanView matches = spans(0);
  std::uint32_t* kept = order_.resize(size_);
  std::uint32_t covered_to = 0;
  for (std::uint32_t match = 0, row = 0, row_end = 0; match < size_; ++match) {
    while (match == row_end) row_end += counts_[row++];
    if (matches[match].start < covered_to) {
      --counts_[row - 1];
    } else {
      *kept++ = match;
      covered_to = matches[match].end;
    }
  }
  select({order_.data(), kept});
}

void MatchTable::drop_null_rows(const columns::Batch& batch) {
  if (batch.validity == nullptr) return;
  keep_by_row(End::kFirst, [&](std::uint32_t row, std::uint32_t count) {
    return batch.is_valid(row) ? count : 0;
  });
}

void MatchTable::drop_gaps() {
  const std::size_t rows = counts_.size() / 2;
  std::uint32_t* counts = counts_.data();
  std::uint32_t in_gaps = 0;
  for (std::size_t row = 0; row < rows; ++row) in_gaps |= counts[2 * row];
  if (in_gaps != 0)
    keep_by_row(End::kFirst,
                [](std::uint32_t row, std::uint32_t count) { return row % 2 * count; });
  for (std::size_t row = 0; row < rows; ++row) counts[row] = counts[2 * row + 1];
  counts_.resize(rows);
}

void MatchTable::drop_rows(std::span<const std::uint32_t> rows) {
  keep_by_row(End::kFirst, [&](std::uint32_t row, std::uint32_t count) {
    if (rows.empty() || rows.front() != row) return count;
    rows = rows.subspan(1);
    return 0U;
  });
}

void MatchTable::drop_empty(DroppedMatches dropped, const columns::Batch& batch) {
  const ConstSpanView matches = spans(0);
  std::uint32_t* kept = order_.resize(size_);
  for (std::uint32_t row = 0, match = 0; row < batch.rows; ++row) {
    const std::uint32_t begin = batch.offsets[row];
    std::uint32_t last_end = kUnset;
    for (const std::uint32_t end = match + counts_[row]; match < end; ++match) {
      const Span span = matches[match];
      const bool follows_match = std::exchange(last_end, span.end) == span.start;
      const bool is_dropped =
          span.start == span.end &&
          dropped.has(span.start - begin, follows_match, batch.offsets[row + 1] - begin);
      *kept = match;
      kept += is_dropped ? 0 : 1;
      counts_[row] -= is_dropped ? 1 : 0;
    }
  }
  select({order_.data(), kept});
}

void MatchTable::merge(const MatchTable& part, const columns::Batch& part_batch,
                       std::span<const std::uint32_t> rows, const columns::Batch& batch) {
  const std::size_t own = size_;
  if (own > 0 && part.size_ > 0) {
    std::uint32_t* order = order_.resize(own + part.size_);
    const auto take = [&](std::uint32_t first, std::uint32_t end) {
      std::iota(order, order + (end - first), first);
      order += end - first;
      return end;
    };
    const std::uint32_t* counts = counts_.data();
    std::uint32_t next_own = 0;
    std::uint32_t next_of_part = own;
    for (std::uint32_t i = 0, row = 0; i < rows.size(); row = rows[i++]) {
      next_own = take(next_own, std::accumulate(counts + row, counts + rows[i], next_own));
      next_of_part = take(next_of_part, next_of_part + part.counts_[i]);
    }
    take(next_own, own);
  }
  for (std::size_t i = 0; i < rows.size(); ++i) counts_[rows[i]] = part.counts_[i];
  if (part.size_ == 0) return;

  resize(own + part.size_);
  for (std::uint32_t column = 0; column < columns_.size(); ++column) {
    const ConstSpanView from = part.spans(column);
    const SpanView to = spans(column);
    for (std::size_t i = 0, match = 0; i < rows.size(); ++i) {
      const std::uint32_t shift = batch.offsets[rows[i]] - part_batch.offsets[i];
      for (const std::size_t end = match + part.counts_[i]; match < end; ++match) {
        const std::uint32_t by = from[match].start == kUnset ? 0 : shift;
        to[own + match] = Span{from[match].start + by, from[match].end + by};
      }
    }
  }
  if (own > 0) select(order_.span());
}

}  // namespace harrow::regex
