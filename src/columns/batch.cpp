#include "columns/batch.hpp"

namespace harrow::columns {

Batch BatchBuilder::finish() {
  const std::size_t rows = offsets_.size() - 1;
  std::fill_n(offsets_.extend(kOffsetSentinels), kOffsetSentinels, UINT32_MAX);
  std::fill_n(text_.extend(0), kPadding, 0);
  return {.text = text_.data(), .offsets = offsets_.data(), .rows = static_cast<uint32_t>(rows)};
}

Batch BatchBuilder::select(const Batch& batch, std::span<const std::uint32_t> rows) {
  clear();
  for (const std::uint32_t row : rows) {
    add_row(batch.text + batch.offsets[row], batch.offsets[row + 1] - batch.offsets[row]);
  }
  return finish();
}

}  // namespace harrow::columns
