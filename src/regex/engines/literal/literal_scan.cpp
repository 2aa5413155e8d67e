// The prefilter. It searches the batch as one text for the literals that every match contains, by
// the Teddy method, and then finds each
// hit's row. Rows without a hit have no match. If the literals are the whole pattern, the others
// are answered too, and if they begin it, the hits are followed. Otherwise those rows go to the
// next matcher. Probes that often mislead, as "HTTP" does in a log, are fitted to the text.
#include "regex/engines/literal/literal_scan.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "regex/engines/literal/hit_follower.hpp"
#include "regex/engines/literal/teddy.hpp"
#include "regex/simd/prefetcher.hpp"

namespace harrow::regex {
namespace {

/// With more comparisons than one for this many bytes, a matcher that reads every byte is faster.
constexpr std::size_t kBytesPerComparison = 16;
constexpr std::size_t kFreeComparisons = 256;
/// Memory delivers about this many lines while a hit is checked.
constexpr std::size_t kLinesPerVisit = 4;
constexpr std::size_t kBytesPerToleratedFalseHit = 2048;
constexpr std::size_t kSampleBytes = 8192;

bool is_at(const Needle& needle, const std::uint8_t* text) {
  std::uint64_t differences = 0;
  for (std::size_t word = 0; word * 8 < needle.length; ++word) {
    const auto bytes = load_unaligned<std::uint64_t>(text + word * 8);
    differences |= (bytes & needle.masks[word]) ^ needle.values[word];
  }
  return differences == 0;
}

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
      : plan_(&literals), query_(query), answers_(literal_scan_answers(*plan_, query)) {
    if (steps != nullptr) follower_.emplace(*steps, syntax, query);
  }

  Outcome run(const Batch& batch, MatchTable& table, RowList& deferred) override {
    fit_probes_if_misled(batch);
    if (follower_) follower_->clear();
    if (!visit_hits(batch, table, deferred)) return Outcome::kDeclined;
    if (follower_) effort_ = {follower_->answer(batch, table, deferred), follower_->size()};
    return Outcome::kAnswered;
  }

  Effort effort() const override { return effort_; }

 private:
  void fit_probes_if_misled(const Batch& batch) {
    if (false_hits_ >= false_hits_to_fit_ && batch.bytes() >= kSampleBytes) {
      if (false_hits_ * kBytesPerToleratedFalseHit > bytes_scanned_) {
        fitted_ = fit_probes(*plan_, {batch.text, kSampleBytes});
        plan_ = &*fitted_;
        false_hits_to_fit_ *= 32;  // there may be no better probes
      }
      false_hits_ = bytes_scanned_ = 0;
    }
    bytes_scanned_ += batch.bytes();
  }

  /// Returns false if there are too many.
  bool visit_hits(const Batch& batch, MatchTable& table, RowList& deferred) {
    const std::span<const BlockHits> blocks = scanner_.scan(*plan_, {batch.text, batch.bytes()});
    const std::size_t budget = batch.bytes() / kBytesPerComparison + kFreeComparisons;
    comparisons_ = 0;
    row_ = 0;
    resume_ = 0;
    Prefetcher prefetcher(batch);
    prefetcher.skip(kScanAhead);
    for (const BlockHits& block : blocks) {
      prefetcher.ask_for_lines(kLinesPerVisit);
      for (std::uint64_t bits = block.bits; bits != 0; bits &= bits - 1) {
        const std::uint32_t position = block.position + std::countr_zero(bits);
        if (position >= resume_ && position < batch.bytes())
          visit(position, batch, table, deferred);
      }
      if (comparisons_ > budget) return false;
    }
    return true;
  }

  unsigned buckets_at(const std::uint8_t* position) const {
    if (plan_->needle_count == 1) return 1;
    unsigned buckets = 0xFF;
    for (const Probe& probe : plan_->probes) {
      const std::uint8_t byte = position[probe.offset];
      buckets &= probe.low_buckets[byte & 15] & probe.high_buckets[byte >> 4];
    }
    return buckets;
  }

  void visit(std::uint32_t position, const Batch& batch, MatchTable& table, RowList& deferred) {
    for (unsigned buckets = buckets_at(batch.text + position); buckets != 0;
         buckets &= buckets - 1) {
      for (const Needle& needle : plan_->buckets[std::countr_zero(buckets)]) {
        ++comparisons_;
        const Span span{position - needle.anchor, position - needle.anchor + needle.length};
        if (position < needle.anchor || !is_at(needle, batch.text + span.start)) {
          ++false_hits_;
          continue;
        }
        row_ = find_row(batch.offsets, row_, position);
        const std::uint32_t row_end = batch.offsets[row_ + 1];
        if (span.start < batch.offsets[row_] || span.end > row_end) continue;
        if (follower_) {
          if (!needle.is_odd_character && follower_->add(row_, span.start)) continue;
          follower_->give_up(row_);
        }
        const bool is_match = answers_ && needle.proves_match;
        if (is_match) {
          table.add_match(row_, span);
        } else {
          deferred.push_back(row_);
        }
        resume_ = is_match && query_.wants_all() ? span.end + needle.anchor : row_end;
        return;
      }
    }
  }

  const LiteralPlan* plan_;
  const Query& query_;
  bool answers_;
  std::optional<HitFollower> follower_;
  Effort effort_;
  Teddy scanner_;
  std::size_t comparisons_ = 0;
  std::uint32_t row_ = 0;
  std::uint32_t resume_ = 0;  // hits before here overlap a match, or are in a settled row

  std::optional<LiteralPlan> fitted_;
  std::size_t false_hits_ = 0;
  std::size_t bytes_scanned_ = 0;
  std::size_t false_hits_to_fit_ = 2048;  // which take about as long as fitting does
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
