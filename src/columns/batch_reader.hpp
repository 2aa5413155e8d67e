#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "columns/batch.hpp"
#include "columns/source.hpp"

namespace harrow::columns {

/// The rows `[begin, end)` of a source's text.
struct RowRange {
  std::size_t begin;
  std::size_t end;
  std::size_t work;  // an estimate, in bytes
};

/// Exact for offsets, and estimated from a sample for views.
std::size_t text_bytes(const Source& source);

/// The sum of `RowRange::work` over all rows.
std::size_t work_of(const Source& source);

/// Cuts the source into at most `most` ranges of similar work, none much under `least_bytes`.
std::vector<RowRange> divide_rows(const Source& source, std::size_t most, std::size_t least_bytes);

/// Reads a range of rows as batches, in place where it can, and checks offsets and views on the
/// way.
class BatchReader {
 public:
  /// Views that Parquet was read into have a few bytes between their rows. Where those gaps are
  /// allowed, such rows need no copy: see `Batch`.
  BatchReader(const Source& source, RowRange range, bool allows_gaps = false);

  /// A batch of about `target_bytes`, valid until the next call.
  std::optional<Batch> next(std::size_t target_bytes);
  /// In the unit of `RowRange::work`.
  std::size_t work_read() const { return work_read_; }

 private:
  template <class Offset>
  Batch read_offsets(const Chunk& chunk, std::size_t first, std::size_t most_rows,
                     std::size_t target_bytes);
  Batch read_views(const Chunk& chunk, std::size_t first, std::size_t most_rows,
                   std::size_t target_bytes);
  std::optional<Batch> read_views_with_gaps(const Chunk& chunk, std::size_t first,
                                            std::size_t most_rows, std::size_t target_bytes);
  bool has_text_under_nulls(const Batch& batch) const;
  Batch copy_valid_rows(const Batch& batch);
  Batch gathered_batch(std::uint32_t rows);
  [[noreturn]] void refuse_long_row() const;

  bool is_dictionary_;
  bool allows_gaps_;
  const Chunk* chunk_;
  RowRange range_;
  std::size_t row_;
  std::size_t work_read_ = 0;
  std::size_t bytes_per_row_ = 64;  // of the last batch: guesses the next one's end with one load
  Buffer<std::uint32_t> offsets_;
  Buffer<std::uint32_t> gap_offsets_;
  Bitmap validity_;
  Buffer<std::uint8_t> gathered_;  // text that cannot be read in place
};

}  // namespace harrow::columns
