// A view array that was read from a dictionary page, or made by a join, points at the same few
// texts over and over. Equal views are equal rows, so each is matched once, without a look at its
// text.
#pragma once

#include <array>

#include "columns/batch_reader.hpp"

namespace harrow::columns {

/// Reads a range of rows block by block, each as its distinct views and every row's place among
/// them.
class RepeatedViews {
 public:
  /// Whether the range begins with enough repeats to gain by this.
  static bool are_common(const Source& source, RowRange range);

  RepeatedViews(const Source& source, RowRange range);

  /// False after the last block.
  bool next_block() { return read(kBlockRows); }
  /// It has no nulls. Now and then a view is in it twice.
  const Source& distinct() const { return distinct_; }
  /// For each row of the block, its row of `distinct`, or `kNoRow` if it is null.
  std::span<const std::int64_t> places() const { return places_.span(); }
  /// The column's first row in this block that has the view.
  std::size_t first_row_of(std::size_t place) const;

 private:
  static constexpr std::size_t kBlockRows = 32768;
  static constexpr int kSlotBits = 13;
  struct Words {
    bool operator==(const Words&) const = default;

    std::uint64_t head, tail;
  };

  bool read(std::size_t most_rows);

  const Source& source_;
  RowRange rest_;
  Source distinct_;
  Buffer<Words> views_;
  Buffer<std::int64_t> places_;
  /// By a view's hash, the place of the last one with that hash. A stale one fails the comparison.
  std::array<std::uint16_t, 1 << kSlotBits> slots_{};
};

}  // namespace harrow::columns
