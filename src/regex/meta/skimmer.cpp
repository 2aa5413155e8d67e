// The engines read every byte of a batch, which suits short rows. In a document the answer often
// lies in a small part of the row. No match spans a cut (see analysis/cuts.cpp), so the text
// between two cuts can be searched alone, and there are three ways to know which such pieces
// matter:
//
// - An anchored pattern can match only in the row's first piece, or in its last.
// - A pattern with a rare literal can match only in the pieces that have it.
// - The first match is often early, so the row's head is worth a try.
//
// Where only the first match is wanted, rows are read in rounds of growing length, and leave as
// soon as they have one. Where cuts are too far apart, the lazy DFA may try the row's start, as it
// stops once the answer is certain. A row that would take longer than that is deferred.
#include "regex/meta/skimmer.hpp"

#include "base/prefetch.hpp"
#include "harrow/regex/stages.hpp"
#include "regex/engines/literal/literal_scan.hpp"
#include "regex/matches/match_error.hpp"
#include "regex/meta/settings.hpp"

namespace harrow::regex {
namespace {

/// It follows from the size of a long row, so that tests can make it tiny.
std::uint32_t head_bytes(std::uint32_t round) {
  return std::min<std::uint64_t>((1 + long_row_bytes() / 1024) << 3 * std::min(round, 4U),
                                 96 << 10);
}

constexpr std::uint32_t kHeadRounds = 2;
constexpr std::uint32_t kRoundOfWholeRows = 4;
/// Looking for a cut takes several times as long as matching does.
constexpr std::uint32_t kFarthestCut = 192;
/// A piece costs as much as this many more bytes in it.
constexpr std::int64_t kBytesPerPiece = 32;
constexpr double kCostOfPiecesOverRows = 3;
/// With the bytes of a closing line break.
constexpr std::uint32_t kLastBytes = 4;

std::uint32_t at_most_after(std::uint32_t position, std::uint32_t bytes, std::uint32_t limit) {
  return position + std::min(bytes, limit - position);
}
std::uint32_t at_most_before(std::uint32_t position, std::uint32_t bytes, std::uint32_t limit) {
  return position - std::min(bytes, position - limit);
}

}  // namespace

Skimmer::Way Skimmer::way_for(const Choice& choice) {
  const Plan& plan = *choice.plan;
  if (plan.facts().ends.any()) return Way::kEnds;
  if (choice.picks[0].matcher == MatcherId::kWords) return Way::kNone;  // it stops by itself
  const bool has_literals = choice.picks[0].matcher == MatcherId::kLiteralScan;
  if (!choice.query.wants_all()) return has_literals ? Way::kHits : Way::kHeads;
  return has_literals && !literal_scan_answers(*plan.literals(), choice.query) ? Way::kHits
                                                                               : Way::kNone;
}

bool Skimmer::suits(const Choice& choice, const Batch& batch) {
  return batch.bytes() > least_document_bytes() * batch.rows && way_for(choice) != Way::kNone &&
         choice.plan->cuts();
}

Skimmer::Skimmer(const Choice& choice)
    : choice_(choice),
      cuts_(*choice.plan->cuts()),
      way_(way_for(choice)),
      takes_any_match_(choice.query.asks_only_presence() && !choice.plan->facts().has_subroutines),
      looks_behind_(looks_beyond(choice.plan->root(), Side::kFront)),
      search_(choice, way_ == Way::kHeads || choice.plan->facts().anchored ? choice.query.scope
                                                                           : Query::Scope::kAll),
      dfa_query_{choice.query.scope, Query::Detail::kSpans, choice.query.groups},
      dfa_table_(dfa_query_),
      dfa_found_(choice.query) {
  if (way_ == Way::kHits) needles_ = std::make_unique<NeedleFinder>(*choice.plan->literals());
}

Skimmer::Next Skimmer::pick_ends(const std::uint8_t* text, Span row) {
  const RowEnds ends = choice_.plan->facts().ends;
  std::uint32_t head_end = row.start;
  if (ends.start) {
    const std::uint32_t limit = at_most_after(row.start, kFarthestCut, row.end);
    head_end = cuts_.next_cut(text, std::min(row.start + 1, limit), limit);
    picked_.push_back({row.start, head_end, head_end < limit || limit == row.end});
    if (!picked_.back().is_cut) return Next::kLacksCuts;
  }
  if (!ends.end || (ends.start && head_end == row.end)) return Next::kSettled;
  const std::uint32_t limit = at_most_before(row.end, kFarthestCut, head_end);
  const std::uint32_t begin =
      cuts_.previous_cut(text, at_most_before(row.end, kLastBytes, limit), limit);
  picked_.push_back({begin, row.end, begin > limit || limit == head_end});
  return picked_.back().is_cut ? Next::kSettled : Next::kDeferred;
}

Skimmer::Next Skimmer::pick_head(const std::uint8_t* text, Span row, std::uint32_t round) {
  const std::uint32_t least = at_most_after(row.start, head_bytes(round), row.end);
  const std::uint32_t limit =
      takes_any_match_ ? least : at_most_after(least, kFarthestCut, row.end);
  const std::uint32_t end = cuts_.next_cut(text, least, limit);
  picked_.push_back({row.start, end, end < limit || end == row.end});
  if (end == row.end) return Next::kSettled;
  if (!picked_.back().is_cut && !takes_any_match_) return Next::kLacksCuts;
  return round + 1 < kHeadRounds ? Next::kGoesOn : Next::kDeferred;
}

/// A match can only start at `start`, if that is given.
Skimmer::Next Skimmer::pick_hit(const std::uint8_t* text, Span row, Open& open,
                                std::uint32_t position, std::optional<std::uint32_t> start) {
  const std::uint32_t low = at_most_before(position, kFarthestCut, open.searched_to);
  const std::int64_t reach = choice_.query.wants_all() ? open.budget / 4 : 0;
  const std::uint32_t high =
      at_most_after(position, std::max<std::int64_t>(reach, kFarthestCut), row.end);
  const std::uint32_t begin =
      start ? std::max(*start, open.searched_to) : cuts_.previous_cut(text, position, low);
  const std::uint32_t end = cuts_.next_cut(text, position + 1, high);
  const bool is_cut =
      (start || begin > low || low == open.searched_to) && (end < high || high == row.end);
  picked_.push_back({begin, end, is_cut});
  // Any match starts here or later, and the pattern cannot tell that from a row's start.
  if (!is_cut && start && !looks_behind_) open.tried_from = begin;
  open.searched_to = end;
  open.budget -= kBytesPerPiece + (end - begin);
  return !is_cut ? Next::kLacksCuts : open.budget < 0 ? Next::kDeferred : Next::kGoesOn;
}

Skimmer::Next Skimmer::pick_hits(const std::uint8_t* text, Span row, Open& open,
                                 std::uint32_t round) {
  const LiteralPlan& literals = *choice_.plan->literals();
  const bool begins_match = literals.set.begins_match && literals.needle_count == 1;
  const std::size_t most_pieces =
      choice_.query.wants_all() ? SIZE_MAX : std::size_t{1} << std::min(2 * round, 16U);
  if (choice_.query.wants_all()) round = kRoundOfWholeRows;
  do {
    const std::uint32_t from = std::max(open.scanned_to, open.searched_to);
    open.scanned_to = at_most_after(from, head_bytes(round + 1), row.end);
    for (const BlockHits& block : needles_->scan({text + from, text + open.scanned_to})) {
      for (std::uint64_t bits = block.bits; bits != 0; bits &= bits - 1) {
        const std::uint32_t position = from + block.position + std::countr_zero(bits);
        if (position < open.searched_to || position >= open.scanned_to) continue;
        std::optional<std::uint32_t> start;
        bool proves_match = false;
        needles_->compare(text, position, [&](const Needle& needle, Span span) {
          proves_match = needle.proves_match;
          if (span.start >= row.start && span.end <= row.end) start = span.start;
          return start.has_value();
        });
        if (!start) continue;
        if (proves_match && choice_.query.asks_only_presence()) return Next::kHasMatch;
        const Next next = pick_hit(text, row, open, position, begins_match ? start : std::nullopt);
        if (next != Next::kGoesOn) return next;
        if (picked_.size() < most_pieces) continue;
        open.scanned_to = open.searched_to;
        return Next::kGoesOn;
      }
      if (needles_->is_overworked()) return Next::kDeferred;
    }
    ++round;
  } while (open.scanned_to < row.end && (picked_.empty() || choice_.query.wants_all()));
  return open.scanned_to < row.end ? Next::kGoesOn : Next::kSettled;
}

void Skimmer::run_round(const Batch& batch, std::uint32_t round, MatchTable& table,
                        RowList& deferred) {
  const std::uint32_t count = open_.size();
  PieceSearch& search = search_.pieces;
  search.reset(batch.text, count);
  next_.resize(count);
  rows_.resize(count);
  offsets_.resize(count);
  std::size_t without_pieces = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    constexpr std::uint32_t kRowsAhead = 4;
    const std::uint32_t later = open_[std::min(i + kRowsAhead, count - 1)].row;
    for (std::uint32_t line = 0; line < (way_ == Way::kHits ? 8 : 2); ++line)
      prefetch_near(batch.text, batch.offsets[later] + 64 * line);
    if (way_ == Way::kEnds)
      prefetch_near(batch.text, at_most_before(batch.offsets[later + 1], 32, 0));
    rows_[i] = open_[i].row;
    const Span row{offsets_[i] = batch.offsets[rows_[i]], batch.offsets[rows_[i] + 1]};
    picked_.clear();
    next_[i] = way_ == Way::kEnds    ? pick_ends(batch.text, row)
               : way_ == Way::kHeads ? pick_head(batch.text, row, round)
                                     : pick_hits(batch.text, row, open_[i], round);
    if (next_[i] >= Next::kLacksCuts && choice_.query.wants_all()) continue;
    if (next_[i] == Next::kHasMatch) {
      picked_.clear();
      search.found().counts()[i] = 1;
    }
    without_pieces += picked_.empty() && next_[i] < Next::kGoesOn ? 1 : 0;
    for (const Piece& piece : picked_) {
      if (piece.is_cut || takes_any_match_) search.add(i, row, piece);
    }
  }
  search.finish();
  if (without_pieces > 0) choice_.count_rows(MatcherId::kLiteralScan, without_pieces);
  std::uint32_t kept = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (search.found().counts()[i] > 0) continue;
    if (next_[i] == Next::kDeferred) deferred.push_back(rows_[i]);
    if (next_[i] == Next::kLacksCuts) without_cuts_.push_back({rows_[i], open_[i].tried_from});
    if (next_[i] == Next::kGoesOn) open_[kept++] = open_[i];
  }
  open_.resize(kept);
  table.merge(search.found(), {.offsets = offsets_.data()}, rows_.span(), batch);
}

void Skimmer::try_dfa(const Batch& batch, MatchTable& table, RowList& deferred) {
  const Plan& plan = *choice_.plan;
  const Facts& facts = plan.facts();
  const bool stops_early = facts.anchored || (!choice_.query.wants_all() && !facts.ends.any());
  if (!stops_early || choice_.is_forced || facts.has_subroutines || facts.has_long_count ||
      plan.syntax().semantics.marks != nullptr || refuse_dfa(plan, dfa_query_)) {
    for (const Trial& trial : without_cuts_) deferred.push_back(trial.row);
    return;
  }
  if (!dfa_) dfa_ = start_lazy_dfa_trial(plan, dfa_query_);
  std::ranges::sort(without_cuts_, {}, &Trial::row);
  dfa_found_.reset(without_cuts_.size());
  rows_.clear();
  offsets_.clear();
  for (const auto [row, from] : without_cuts_) {
    rows_.push_back(row);
    offsets_.push_back(batch.offsets[row]);
    const std::uint32_t offsets[] = {0, batch.offsets[row + 1] - from};
    dfa_deferred_.clear();
    dfa_table_.reset(1);
    const Outcome outcome = dfa_->run({batch.text + from, offsets, 1}, dfa_table_, dfa_deferred_);
    if (outcome == Outcome::kDeclined || !dfa_deferred_.empty()) {
      deferred.push_back(row);
      continue;
    }
    choice_.count_rows(MatcherId::kDfa, 1);
    dfa_found_.counts()[rows_.size() - 1] = dfa_table_.counts()[0];
    dfa_found_.append_spans(dfa_table_, 0, dfa_table_.size(), from);
  }
  table.merge(dfa_found_, {.offsets = offsets_.data()}, rows_.span(), batch);
}

bool Skimmer::run(const Batch& batch, MatchTable& table, RowList& deferred) {
  const Stage stage("skim", batch.bytes(), batch.rows);
  const double share = std::min(choice_.picks[0].most_deferred, 1.0) / kCostOfPiecesOverRows;
  open_.clear();
  without_cuts_.clear();
  for (std::uint32_t row = 0; row < batch.rows; ++row) {
    const std::uint32_t begin = batch.offsets[row];
    const double bytes = batch.offsets[row + 1] - begin;
    // A giant row is scanned sooner by all the threads.
    if (way_ == Way::kHits && bytes > 64.0 * long_row_bytes()) {
      deferred.push_back(row);
    } else if (batch.is_valid(row) && starts_with_dfa_) {
      without_cuts_.push_back({row, begin});
    } else if (batch.is_valid(row)) {
      open_.push_back({row, begin, begin, begin,
                       static_cast<std::int64_t>(share * bytes) + 4 * kBytesPerPiece});
    }
  }
  try {
    for (std::uint32_t round = 0; !open_.empty(); ++round) run_round(batch, round, table, deferred);
  } catch (RowError& error) {
    error.row = rows_[error.row];
    throw;
  }
  const std::size_t deferred_before = deferred.size();
  if (!without_cuts_.empty()) try_dfa(batch, table, deferred);
  const std::size_t answered_by_dfa = without_cuts_.size() - (deferred.size() - deferred_before);
  starts_with_dfa_ = way_ != Way::kHits && 4 * answered_by_dfa > 3 * std::size_t{batch.rows};
  std::sort(deferred.data(), deferred.data() + deferred.size());
  std::size_t deferred_bytes = 0;
  for (const std::uint32_t row : deferred)
    deferred_bytes += batch.offsets[row + 1] - batch.offsets[row];
  return deferred_bytes <= (way_ == Way::kHits ? 0.4 : 0.75) * batch.bytes();
}

}  // namespace harrow::regex
