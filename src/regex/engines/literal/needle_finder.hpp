#pragma once

#include <bit>
#include <optional>

#include "regex/engines/literal/teddy.hpp"
#include "regex/matches/span.hpp"

namespace harrow::regex {

/// Finds a plan's needles. Probes that often mislead, as "HTTP" does in a log, are fitted to the
/// text.
class NeedleFinder {
 public:
  explicit NeedleFinder(const LiteralPlan& plan) : plan_(&plan) {}

  /// The positions of padded text that pass the probes. The last block may have some past its end.
  std::span<const BlockHits> scan(std::span<const std::uint8_t> text);

  /// Calls `visit(needle, span)` for the needles that are at such a position, until it returns
  /// true. None begins before `text`.
  template <class Visit>
  void compare(const std::uint8_t* text, std::uint32_t position, Visit visit) {
    for (unsigned buckets = buckets_at(text + position); buckets != 0; buckets &= buckets - 1) {
      for (const Needle& needle : plan_->buckets[std::countr_zero(buckets)]) {
        ++comparisons_;
        const Span span{position - needle.anchor, position - needle.anchor + needle.length};
        if (position < needle.anchor || !is_at(needle, text + span.start)) {
          ++false_hits_;
        } else if (visit(needle, span)) {
          return;
        }
      }
    }
  }

  /// Whether the comparisons since the last scan took longer than another matcher would have.
  bool is_overworked() const { return comparisons_ > most_comparisons_; }

 private:
  static bool is_at(const Needle& needle, const std::uint8_t* text) {
    std::uint64_t differences = 0;
    for (std::size_t word = 0; word * 8 < needle.length; ++word) {
      const auto bytes = load_unaligned<std::uint64_t>(text + word * 8);
      differences |= (bytes & needle.masks[word]) ^ needle.values[word];
    }
    return differences == 0;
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

  const LiteralPlan* plan_;
  Teddy scanner_;
  std::size_t comparisons_ = 0;
  std::size_t most_comparisons_ = 0;

  std::optional<LiteralPlan> fitted_;
  std::size_t false_hits_ = 0;
  std::size_t bytes_scanned_ = 0;
  std::size_t false_hits_to_fit_ = 2048;  // which take about as long as fitting does
};

}  // namespace harrow::regex
