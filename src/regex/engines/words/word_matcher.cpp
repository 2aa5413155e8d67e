#include "regex/engines/words/word_matcher.hpp"

#include "regex/matches/match_recorder.hpp"

namespace harrow::regex {
namespace {

/// With more, the words begin too much alike, and the DFA is faster.
constexpr std::int64_t kComparisonsPerByte = 16;
constexpr std::int64_t kFreeComparisons = 4096;

class WordMatcher final : public Matcher {
 public:
  WordMatcher(const WordTable& words, const Query& query) : words_(words), query_(query) {}

  Outcome run(const Batch& batch, MatchTable& table, RowList& /*deferred*/) override {
    comparisons_left_ = kFreeComparisons + kComparisonsPerByte * batch.bytes();
    MatchRecorder recorder(query_, batch, table);
    for (std::uint32_t row = 0; row < batch.rows; ++row) {
      if (recorder.search_row(*this, row) != MatchError::kNone) return Outcome::kDeclined;
    }
    recorder.finish();
    return Outcome::kAnswered;
  }

  template <class Found>
  MatchError search(const PlainText& row, Found&& found) {
    for (std::uint32_t at = 0; at < row.size;) {
      const std::uint32_t stretch_end = at + std::min(kWordStretchBytes, row.size - at);
      words_.list_starts(row, {at, stretch_end}, starts_);
      for (const std::uint32_t start : starts_) {
        if (start < at) continue;
        comparisons_left_ -= static_cast<std::int64_t>(words_.list_hits(row, start, hits_));
        if (hits_.empty()) continue;
        match_ = {start, at = hits_[0].end};
        if (!found(match_.start, match_.end)) return MatchError::kNone;
      }
      if (comparisons_left_ < 0) return MatchError::kOutOfSteps;
      at = std::max(at, stretch_end);
    }
    return MatchError::kNone;
  }
  Span group(std::uint32_t /*number*/) const { return match_; }

 private:
  const WordTable& words_;
  const Query& query_;
  std::int64_t comparisons_left_ = 0;
  Span match_{};
  Buffer<std::uint32_t> starts_;
  Buffer<WordTable::Hit> hits_;
};

}  // namespace

std::unique_ptr<Matcher> make_word_matcher(const WordTable& words, const Query& query) {
  return std::make_unique<WordMatcher>(words, query);
}

}  // namespace harrow::regex
