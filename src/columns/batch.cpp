#include "columns/batch.hpp"

namespace harrow::columns {

Batch BatchBuilder::finish() {
  const std::size_t rows = offsets_.size() - 1;
  std::fill_n(offsets_.extend(kOffsetSentinels), kOffsetSentinels, UINT32_MAX);
  std::fill_n(text_.extend(0), kPadding, 0);
  return {.text = text_.data(), .offsets = offsets_.data(), .rows = static_cast<uint32_t>(rows)};
}

Batch BatchBuilder::select(const Batch& batch, std::span<const std::uint32_t> rows) {
  constexpr std::size_t kRound = 128;  // both sides are padded, and a fixed size is copied inline
  std::uint32_t* offsets = offsets_.resize(rows.size() + 1);
  offsets[0] = 0;
  for (std::uint32_t i = 0, end = 0; i < rows.size(); ++i) {
    offsets[i + 1] = end += batch.offsets[rows[i] + 1] - batch.offsets[rows[i]];
  }
  text_.clear();
  std::uint8_t* text = text_.resize(offsets[rows.size()]);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::uint8_t* from = batch.text + batch.offsets[rows[i]];
    for (std::uint32_t at = offsets[i]; at < offsets[i + 1]; at += kRound, from += kRound) {
      std::memcpy(text + at, from, kRound);
    }
  }
  return finish();
}

}  // namespace harrow::columns
