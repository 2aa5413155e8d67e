#include "regex/engines/literal/needle_finder.hpp"

namespace harrow::regex {

std::span<const BlockHits> NeedleFinder::scan(std::span<const std::uint8_t> text) {
  constexpr std::size_t kBytesPerComparison = 16;
  constexpr std::size_t kFreeComparisons = 256;
  constexpr std::size_t kBytesPerToleratedFalseHit = 2048;
  constexpr std::size_t kLeastSampleBytes = 2048;
  constexpr std::size_t kMostSampleBytes = 8192;
  if (false_hits_ >= false_hits_to_fit_ && text.size() >= kLeastSampleBytes) {
    if (false_hits_ * kBytesPerToleratedFalseHit > bytes_scanned_) {
      fitted_ = fit_probes(*plan_, text.first(std::min(text.size(), kMostSampleBytes)));
      plan_ = &*fitted_;
      false_hits_to_fit_ *= 32;  // there may be no better probes
    }
    false_hits_ = bytes_scanned_ = 0;
  }
  bytes_scanned_ += text.size();
  comparisons_ = 0;
  most_comparisons_ = text.size() / kBytesPerComparison + kFreeComparisons;
  return scanner_.scan(*plan_, text);
}

}  // namespace harrow::regex
