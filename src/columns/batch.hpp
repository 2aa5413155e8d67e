#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "columns/bitmap.hpp"

namespace harrow::columns {

/// Rows that lie end to end and fit in cache, unless one row alone does not. It is the only form
/// in which matchers and operations see text. `kPadding` bytes after the text can be read.
struct Batch {
  const std::uint8_t* text = nullptr;
  const std::uint32_t* offsets = nullptr;  // rows + 1, from zero, then kOffsetSentinels
  std::uint32_t rows = 0;
  const Bitmap* validity = nullptr;  // absent if no row is null; null rows are empty

  std::uint32_t bytes() const { return offsets[rows]; }
  bool is_valid(std::uint32_t row) const { return validity == nullptr || (*validity)[row]; }
};

/// This many offsets of `UINT32_MAX` follow a batch's last, so that searches need no bound.
inline constexpr std::size_t kOffsetSentinels = 16;

/// Storage for a batch whose rows have to be brought together.
class BatchBuilder {
 public:
  void clear() {
    text_.clear();
    offsets_.assign(1, 0);
  }
  std::size_t bytes() const { return text_.size(); }
  void add_row(const std::uint8_t* row, std::size_t length) {
    text_.append({row, length});
    offsets_.push_back(static_cast<std::uint32_t>(text_.size()));
  }
  Batch finish();

  /// A batch of some of another's rows.
  Batch select(const Batch& batch, std::span<const std::uint32_t> rows);

 private:
  Buffer<std::uint8_t> text_;
  Buffer<std::uint32_t> offsets_;
};

}  // namespace harrow::columns
