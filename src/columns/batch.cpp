#include "columns/batch.hpp"

namespace harrow::columns {

Batch BatchSelection::select(const Batch& batch, std::span<const std::uint32_t> rows) {
  constexpr std::size_t kRound = 128;  // both sides are padded, and a fixed size is copied inline
  std::uint32_t* offsets = offsets_.resize(rows.size() + 1 + kOffsetSentinels);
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
  std::fill_n(offsets + rows.size() + 1, kOffsetSentinels, UINT32_MAX);
  std::fill_n(text_.extend(0), kPadding, 0);
  return {.text = text, .offsets = offsets, .rows = static_cast<std::uint32_t>(rows.size())};
}

}  // namespace harrow::columns
