// A long row would overflow the cache, leave the matchers one lane to work on and keep one thread
// busy alone. So it is cut where no match can span (see analysis/cuts.cpp). Each piece is copied
// with a margin on both sides, for what looks at its neighbours, and searched as a row of its own.
// The matches that start in a margin are dropped.
#include "regex/meta/long_rows.hpp"

#include <atomic>

#include "base/thread_pool.hpp"
#include "harrow/regex/stages.hpp"
#include "regex/matches/match_error.hpp"
#include "regex/meta/pipeline.hpp"
#include "regex/meta/settings.hpp"

namespace harrow::regex {
namespace {

constexpr std::size_t kPiecesPerLongRow = 64;
constexpr std::size_t kLongRowsPerThread = 8;
constexpr std::size_t kBatchBytes = std::size_t{24} << 10;
constexpr std::size_t kMostCopiedBytes = std::size_t{256} << 10;

}  // namespace

/// The pieces that begin in one stretch of the row.
class LongRowSearch::Part {
  struct Piece {
    std::uint32_t begin;
    std::uint32_t end;  // of the starts that it owns
    std::uint32_t copied_from;
  };

 public:
  Part(const Choice& choice, const Query& query)
      : cuts_(*choice.plan->cuts()), query_(query), pipeline_(choice), found_(query) {}

  MatchTable& found() { return found_; }
  bool wants_more() const { return query_.wants_all() || found_.counts()[0] == 0; }

  /// `is_wanted` is asked between batches.
  void search(const Batch& row, Span stretch, const auto& is_wanted) {
    found_.reset(1);
    std::uint32_t begin =
        stretch.start == 0 ? 0 : cuts_.next_cut(row.text, stretch.start, stretch.end);
    while (begin < stretch.end && wants_more() && is_wanted()) {
      stop_if_interrupted();
      const Batch batch = next_batch(row, begin, stretch.end);
      keep_matches(pipeline_.run_uncut(batch), batch);
    }
  }

 private:
  Batch next_batch(const Batch& row, std::uint32_t& begin, std::uint32_t limit) {
    const std::uint32_t size = row.bytes();
    const std::size_t piece_bytes = 1 + long_row_bytes() / kPiecesPerLongRow;
    pieces_.clear();
    text_.clear();
    offsets_.assign(1, 0);
    while (begin < limit && text_.size() < kBatchBytes) {
      const std::uint32_t end =
          cuts_.next_cut(row.text, std::min<std::size_t>(begin + piece_bytes, limit), size);
      const std::uint32_t from = begin - std::min(begin, cuts_.margin);
      const std::uint32_t to = end + std::min(size - end, cuts_.margin);
      const bool stays_in_place = to - from > kMostCopiedBytes;
      if (stays_in_place && !pieces_.empty()) break;
      pieces_.push_back({std::exchange(begin, end), end == size ? end + 1 : end, from});
      offsets_.push_back(offsets_.back() + to - from);
      if (stays_in_place) return batch_of(row.text + from);
      text_.append({row.text + from, row.text + to});
    }
    std::fill_n(text_.extend(0), kPadding, 0);
    return batch_of(text_.data());
  }

  Batch batch_of(const std::uint8_t* text) {
    std::fill_n(offsets_.extend(columns::kOffsetSentinels), columns::kOffsetSentinels, UINT32_MAX);
    return {text, offsets_.data(), static_cast<std::uint32_t>(pieces_.size())};
  }

  void keep_matches(const MatchTable& table, const Batch& batch) {
    const ConstSpanView matches = table.spans(0);
    for (std::uint32_t i = 0, next = 0; i < batch.rows && wants_more(); ++i) {
      const Piece piece = pieces_[i];
      const std::uint32_t shift = piece.copied_from - batch.offsets[i];
      std::uint32_t first = next;
      std::uint32_t end = next += table.counts()[i];
      while (first < end && matches[first].start + shift < piece.begin) ++first;
      while (first < end && matches[end - 1].start + shift >= piece.end) --end;
      if (!query_.wants_all()) end = std::min(end, first + 1);
      found_.counts()[0] += end - first;
      found_.append_spans(table, first, end, shift);
    }
  }

  const CutPlan& cuts_;
  const Query& query_;
  Pipeline pipeline_;
  MatchTable found_;
  Buffer<Piece> pieces_;
  Buffer<std::uint8_t> text_;
  Buffer<std::uint32_t> offsets_;
};

bool LongRowSearch::suits(const Choice& choice, const Batch& batch) {
  if (batch.rows != 1 || batch.bytes() <= long_row_bytes() || !choice.plan->cuts()) return false;
  // Pieces are searched for all their matches, which a row that stays whole should be spared.
  const std::uint32_t middle = (batch.bytes() + 1) / 2;
  const std::uint32_t limit = middle + (batch.bytes() + 2) / 4;
  return choice.plan->cuts()->next_cut(batch.text, middle, limit) < limit;
}

LongRowSearch::LongRowSearch(const Choice& choice)
    : query_(choice.query),
      piece_choice_(choose(*choice.plan,
                           {Query::Scope::kAll, Query::Detail::kSpans, choice.query.groups},
                           Device::kCpu, preferred_matcher())) {
  piece_choice_.tally = choice.tally;
}

LongRowSearch::~LongRowSearch() = default;

MatchTable& LongRowSearch::run(const Batch& row) {
  const Stage stage("pieces", row.bytes(), 1);
  const std::size_t count =
      std::clamp<std::size_t>(row.bytes() / (kLongRowsPerThread * long_row_bytes()), 1, threads());
  while (parts_.size() < count) parts_.push_back(std::make_unique<Part>(piece_choice_, query_));
  const auto border = [&](std::size_t i) { return std::uint32_t(row.bytes() * i / count); };
  std::atomic<std::size_t> last_wanted = count;
  try {
    run_tasks(count, count, [&](std::size_t i) {
      parts_[i]->search(row, {border(i), border(i + 1)}, [&] { return i <= last_wanted; });
      // A race here can only keep a later part at work for longer.
      if (!parts_[i]->wants_more() && i < last_wanted) last_wanted = i;
    });
  } catch (RowError& error) {
    error.row = 0;
    throw;
  }
  MatchTable& table = parts_[0]->found();
  for (std::size_t i = 1; i < count && parts_[0]->wants_more(); ++i) {
    const MatchTable& part = parts_[i]->found();
    table.counts()[0] += part.counts()[0];
    table.append_spans(part, 0, part.size(), 0);
  }
  return table;
}

}  // namespace harrow::regex
