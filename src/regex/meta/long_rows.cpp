// A long row would overflow the cache, leave the matchers one lane to work on and keep one thread
// busy alone. So it is cut where no match can span (see analysis/cuts.cpp), and searched in pieces.
#include "regex/meta/long_rows.hpp"

#include <atomic>

#include "base/thread_pool.hpp"
#include "harrow/regex/stages.hpp"
#include "regex/meta/pieces.hpp"
#include "regex/meta/settings.hpp"

namespace harrow::regex {
namespace {

constexpr std::size_t kPiecesPerLongRow = 64;
constexpr std::size_t kLongRowsPerThread = 8;

}  // namespace

/// The pieces that begin in one stretch of the row.
class LongRowSearch::Part {
 public:
  Part(const Choice& choice, const Query& query)
      : cuts_(*choice.plan->cuts()), query_(query), pieces_(choice, query) {}

  MatchTable& found() { return pieces_.found(); }
  bool wants_more() { return query_.wants_all() || found().counts()[0] == 0; }

  /// `is_wanted` is asked between pieces.
  void search(const Batch& row, Span stretch, const auto& is_wanted) {
    const std::size_t piece_bytes = 1 + long_row_bytes() / kPiecesPerLongRow;
    pieces_.reset(row.text, 1);
    std::uint32_t begin =
        stretch.start == 0 ? 0 : cuts_.next_cut(row.text, stretch.start, stretch.end);
    while (begin < stretch.end && wants_more() && is_wanted()) {
      const std::uint32_t end = cuts_.next_cut(
          row.text, std::min<std::size_t>(begin + piece_bytes, stretch.end), row.bytes());
      pieces_.add(0, {0, row.bytes()}, {std::exchange(begin, end), end});
    }
    pieces_.finish();
  }

 private:
  const CutPlan& cuts_;
  const Query& query_;
  PieceSearch pieces_;
};

bool LongRowSearch::suits(const Choice& choice, const Batch& batch) {
  if (batch.rows != 1 || batch.bytes() <= long_row_bytes() || !choice.plan->cuts_for_pieces())
    return false;
  // Pieces are searched for all their matches, which a row that stays whole should be spared.
  const std::uint32_t middle = (batch.bytes() + 1) / 2;
  const std::uint32_t limit = middle + (batch.bytes() + 2) / 4;
  return choice.plan->cuts()->next_cut(batch.text, middle, limit) < limit;
}

LongRowSearch::LongRowSearch(const Choice& choice)
    : query_(choice.query), piece_choice_(choose_for_pieces(choice, Query::Scope::kAll)) {}

LongRowSearch::~LongRowSearch() = default;

MatchTable& LongRowSearch::run(const Batch& row) {
  const Stage stage("pieces", row.bytes(), 1);
  const std::size_t count =
      std::clamp<std::size_t>(row.bytes() / (kLongRowsPerThread * long_row_bytes()), 1, threads());
  while (parts_.size() < count) parts_.push_back(std::make_unique<Part>(piece_choice_, query_));
  const auto border = [&](std::size_t i) { return std::uint32_t(row.bytes() * i / count); };
  std::atomic<std::size_t> last_wanted = count;
  run_tasks(count, count, [&](std::size_t i) {
    parts_[i]->search(row, {border(i), border(i + 1)}, [&] { return i <= last_wanted; });
    // A race here can only keep a later part at work for longer.
    if (!parts_[i]->wants_more() && i < last_wanted) last_wanted = i;
  });
  MatchTable& table = parts_[0]->found();
  for (std::size_t i = 1; i < count && parts_[0]->wants_more(); ++i) {
    const MatchTable& part = parts_[i]->found();
    table.counts()[0] += part.counts()[0];
    table.append_spans(part, 0, part.size(), 0);
  }
  return table;
}

}  // namespace harrow::regex
