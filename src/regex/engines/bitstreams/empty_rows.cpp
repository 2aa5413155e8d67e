#include "regex/engines/bitstreams/empty_rows.hpp"

#include <array>

namespace harrow::regex {

Batch EmptyRows::empty_batch(std::uint32_t rows) {
  static constexpr std::array<std::uint8_t, kPadding> kNoText{};
  offsets_.assign(rows + 1, 0);
  std::fill_n(offsets_.extend(columns::kOffsetSentinels), columns::kOffsetSentinels, UINT32_MAX);
  return {kNoText.data(), offsets_.data(), rows};
}

void EmptyRows::answer(const Batch& batch, std::span<const std::uint32_t> rows, MatchTable& table) {
  if (rows.empty()) return;
  if (one_row_.counts().empty()) {
    one_row_.reset(1);
    RowList none;
    make_matcher_()->run(empty_batch(1), one_row_, none);
  }
  if (one_row_.counts()[0] == 0) return;
  all_rows_.reset(rows.size());
  std::ranges::fill(all_rows_.counts(), 1);
  all_rows_.resize(rows.size());
  for (std::uint32_t column = 0; column < table.column_count(); ++column) {
    const Span span = one_row_.spans(column)[0];
    const SpanView spans = all_rows_.spans(column);
    for (std::size_t i = 0; i < rows.size(); ++i) spans[i] = span;
  }
  table.merge(all_rows_, empty_batch(rows.size()), rows, batch);
}

}  // namespace harrow::regex
