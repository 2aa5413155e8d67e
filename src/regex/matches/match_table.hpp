#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "columns/batch.hpp"
#include "regex/matches/query.hpp"
#include "regex/matches/span_column.hpp"
#include "regex/syntax/semantics.hpp"

namespace harrow::regex {

/// The answer for one batch, and all that an operation sees of a matcher: how many matches each row
/// has and, if the query wants them, their spans in the order of the text. Column 0 has the whole
/// matches, and the query's groups follow.
class MatchTable {
 public:
  static constexpr std::uint32_t kNoColumn = UINT32_MAX;

  explicit MatchTable(const Query& query);

  /// Starts a batch in which no row has a match.
  void reset(std::uint32_t rows);

  /// `kPadding` bytes after the counts can be read.
  std::span<std::uint32_t> counts() { return {counts_.data(), counts_.size()}; }
  std::span<const std::uint32_t> counts() const { return counts_.span(); }

  /// The number of spans in each column.
  std::size_t size() const { return size_; }
  /// In the matches that this adds, all groups but 0 are unset.
  void resize(std::size_t matches);
  std::size_t column_count() const { return columns_.size(); }
  std::uint32_t column_of(std::uint32_t group) const {
    return group < column_of_.size() ? column_of_[group] : kNoColumn;
  }
  SpanView spans(std::uint32_t column) { return columns_[column].view(); }
  ConstSpanView spans(std::uint32_t column) const { return columns_[column].view(); }
  const SpanColumn& column(std::uint32_t index) const { return columns_[index]; }

  /// Records one more match of the last row that has any.
  void add_match(std::uint32_t row, Span span);
  /// Adds the spans of another table's matches `[first, end)`, moved by `shift`, if this has spans.
  /// It leaves the counts alone.
  void append_spans(const MatchTable& other, std::size_t first, std::size_t end,
                    std::uint32_t shift);
  /// Forgets the matches of the last row that has any.
  void drop_matches(std::uint32_t row);

  /// Keeps the matches with these indices, in this order. It leaves the counts alone.
  void select(std::span<const std::uint32_t> matches);

  enum class End : std::uint8_t { kFirst, kLast };
  /// Keeps at most `most` matches of each row.
  void keep(End end, std::size_t most);
  /// Drops each match that starts inside one that is kept. Requires that none is empty.
  void drop_covered();
  void drop_null_rows(const columns::Batch& batch);
  /// For a batch whose gaps were matched as rows: leaves the answer for the true rows.
  void drop_gaps();
  /// `rows` are in order.
  void drop_rows(std::span<const std::uint32_t> rows);
  void drop_empty(DroppedMatches dropped, const columns::Batch& batch);

  /// Takes in the answer for `part_batch`, whose rows are `rows` of `batch` and have no match here.
  void merge(const MatchTable& part, const columns::Batch& part_batch,
             std::span<const std::uint32_t> rows, const columns::Batch& batch);

 private:
  template <class Kept>
  void keep_by_row(End end, Kept kept);

  Buffer<std::uint32_t> counts_;
  std::vector<SpanColumn> columns_;
  std::vector<std::uint32_t> column_of_;
  std::size_t size_ = 0;
  SpanColumn spare_column_;
  Buffer<std::uint32_t> order_;
};

}  // namespace harrow::regex
