#include "regex/meta/pieces.hpp"

#include "base/thread_pool.hpp"
#include "regex/matches/match_error.hpp"
#include "regex/meta/settings.hpp"

namespace harrow::regex {

Choice choose_for_pieces(const Choice& choice, Query::Scope scope) {
  Choice own = choose(*choice.plan, {scope, Query::Detail::kSpans, choice.query.groups},
                      Device::kCpu, preferred_matcher());
  own.tally = choice.tally;
  return own;
}

PieceSearch::PieceSearch(const Choice& for_pieces, const Query& query)
    : margin_(for_pieces.plan->cuts()->margin),
      query_(query),
      pipeline_(for_pieces),
      found_(query) {}

void PieceSearch::reset(const std::uint8_t* text, std::uint32_t rows) {
  source_ = text;
  found_.reset(rows);
  copies_.clear();
  text_.clear();
  offsets_.assign(1, 0);
}

void PieceSearch::add(std::uint32_t number, Span row, Piece piece) {
  constexpr std::size_t kBatchBytes = std::size_t{24} << 10;
  constexpr std::size_t kMostCopiedBytes = std::size_t{256} << 10;
  const std::uint32_t from = piece.begin - std::min(piece.begin - row.start, margin_);
  const std::uint32_t to = piece.end + std::min(row.end - piece.end, margin_);
  const bool stays_in_place = to - from > kMostCopiedBytes;
  if (stays_in_place) finish();
  piece.end += piece.end == row.end ? 1 : 0;
  copies_.push_back({piece, from, number});
  offsets_.push_back(offsets_.back() + to - from);
  if (stays_in_place) return search(source_ + from);
  text_.append({source_ + from, source_ + to});
  if (text_.size() >= kBatchBytes) finish();
}

void PieceSearch::finish() {
  if (copies_.empty()) return;
  std::fill_n(text_.extend(0), kPadding, 0);
  search(text_.data());
}

void PieceSearch::search(const std::uint8_t* text) {
  stop_if_interrupted();
  std::fill_n(offsets_.extend(columns::kOffsetSentinels), columns::kOffsetSentinels, UINT32_MAX);
  const Batch batch{text, offsets_.data(), static_cast<std::uint32_t>(copies_.size())};
  const MatchTable* table = nullptr;
  try {
    table = &pipeline_.run_uncut(batch);
  } catch (RowError& error) {
    error.row = copies_[error.row].number;
    throw;
  }
  const ConstSpanView matches = table->spans(0);
  for (std::uint32_t i = 0, next = 0; i < batch.rows; ++i) {
    const auto [piece, from, number] = copies_[i];
    const std::uint32_t shift = from - batch.offsets[i];
    std::uint32_t first = next;
    std::uint32_t end = next += table->counts()[i];
    while (first < end && matches[first].start + shift < piece.begin) ++first;
    if (!query_.wants_all()) end = std::min(end, first + 1 - found_.counts()[number]);
    while (first < end &&
           (piece.is_cut ? matches[end - 1].start : matches[end - 1].end) + shift >= piece.end)
      --end;
    if (first == end) continue;
    found_.counts()[number] += end - first;
    found_.append_spans(*table, first, end, shift);
  }
  copies_.clear();
  text_.clear();
  offsets_.resize(1);
}

}  // namespace harrow::regex
