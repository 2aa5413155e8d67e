// The prefilter. It searches the batch as one text for the literals that every match contains, by
// the Teddy method, and then finds each hit's row. Rows without a hit have no match. If the
// literals are the whole pattern, the others are answered too, and if they begin it, the hits are
// followed. Otherwise those rows go to the next matcher.
#include "regex/engines/literal/literal_scan.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "regex/engines/literal/hit_follower.hpp"
#include "regex/engines/literal/needle_finder.hpp"
#include "regex/simd/prefetcher.hpp"

namespace harrow::regex {
namespace {

/// Memory delivers about this many lines while a hit is checked.
constexpr std::size_t kLinesPerVisit = 4;

/// The row that holds `position`, which is not before `row`.
std::uint32_t find_row(const std::uint32_t* offsets, std::uint32_t row, std::uint32_t position) {
  constexpr std::uint32_t kStride = columns::kOffsetSentinels;
  while (offsets[row + kStride] <= position) row += kStride;
  std::uint32_t passed = 0;
  for (std::uint32_t i = 1; i <= kStride; ++i) passed += (offsets + row)[i] <= position ? 1 : 0;
  return row + passed;
}

class LiteralScan final : public Matcher {
 public:
  LiteralScan(const LiteralPlan& literals, const StepPlan* steps, const Syntax& syntax,
              const Query& query)
      : finder_(literals), query_(query), answers_(literal_scan_answers(literals, query)) {
    if (steps != nullptr) follower_.emplace(*steps, syntax, query);
  }

  Outcome run(const Batch& batch, MatchTable& table, RowList& deferred) override {
    if (follower_) follower_->clear();
    if (!visit_hits(batch, table, deferred)) return Outcome::kDeclined;
    if (follower_) effort_ = {follower_->answer(batch, table, deferred), follower_->size()};
    return Outcome::kAnswered;
  }

  Effort effort() const override { return effort_; }

 private:
  /// Returns false if there are too many.
  bool visit_hits(const Batch& batch, MatchTable& table, RowList& deferred) {
    const std::span<const BlockHits> blocks = finder_.scan({batch.text, batch.bytes()});
    row_ = 0;
    resume_ = 0;
    Prefetcher prefetcher(batch);
    prefetcher.skip(kScanAhead);
    for (const BlockHits& block : blocks) {
      prefetcher.ask_for_lines(kLinesPerVisit);
      for (std::uint64_t bits = block.bits; bits != 0; bits &= bits - 1) {
        const std::uint32_t position = block.position + std::countr_zero(bits);
        if (position < resume_ || position >= batch.bytes()) continue;
        finder_.compare(batch.text, position, [&](const Needle& needle, Span span) {
          return visit(needle, span, batch, table, deferred);
        });
      }
      if (finder_.is_overworked()) return false;
    }
    return true;
  }

  /// Returns whether the other needles at this position no longer matter.
  bool visit(const Needle& needle, Span span, const Batch& batch, MatchTable& table,
             RowList& deferred) {
    row_ = find_row(batch.offsets, row_, span.start + needle.anchor);
    const std::uint32_t row_end = batch.offsets[row_ + 1];
    if (span.start < batch.offsets[row_] || span.end > row_end) return false;
    if (follower_) {
      if (!needle.is_odd_character && follower_->add(row_, span.start)) return false;
      follower_->give_up(row_);
    }
    const bool is_match = answers_ && needle.proves_match;
    if (is_match) {
      table.add_match(row_, span);
    } else {
      deferred.push_back(row_);
    }
    resume_ = is_match && query_.wants_all() ? span.end + needle.anchor : row_end;
    return true;
  }

  NeedleFinder finder_;
  const Query& query_;
  bool answers_;
  std::optional<HitFollower> follower_;
  Effort effort_;
  std::uint32_t row_ = 0;
  std::uint32_t resume_ = 0;  // hits before here overlap a match, or are in a settled row
};

}  // namespace

bool literal_scan_answers(const LiteralPlan& literals, const Query& query) {
  // The hits of several needles do not come in the order of their starts.
  return literals.exact && query.groups.empty() &&
         (query.asks_only_presence() || literals.needle_count == 1);
}

std::unique_ptr<Matcher> make_literal_scan(const LiteralPlan& literals, const StepPlan* steps,
                                           const Syntax& syntax, const Query& query) {
  return std::make_unique<LiteralScan>(literals, steps, syntax, query);
}

}  // namespace harrow::regex
