#pragma once

#include "base/plain_text.hpp"
#include "regex/matches/match_error.hpp"
#include "regex/matches/matcher.hpp"

namespace harrow::regex {

/// Fills a table from searches of one row after another.
class MatchRecorder {
 public:
  MatchRecorder(const Query& query, const Batch& batch, MatchTable& table)
      : query_(query), batch_(batch), table_(table) {}

  /// A row with error gets no match.
  template <class Search>
  MatchError search_row(Search& search, std::uint32_t row) {
    const std::uint32_t begin = batch_.offsets[row];
    const PlainText text{batch_.text + begin, batch_.offsets[row + 1] - begin};
    const std::size_t earlier = matches_;
    const MatchError error = search.search(text, [&](std::uint32_t start, std::uint32_t end) {
      ++table_.counts()[row];
      if (query_.wants_spans()) record(search, begin, {start, end});
      return query_.wants_all();
    });
    if (error != MatchError::kNone) {
      table_.counts()[row] = 0;
      table_.resize(matches_ = earlier);
    }
    return error;
  }

  template <class Search>
  void search_or_defer(Search& search, RowList& deferred) {
    for (std::uint32_t row = 0; row < batch_.rows; ++row) {
      if (search_row(search, row) != MatchError::kNone) deferred.push_back(row);
    }
    finish();
  }

  void finish() { table_.resize(matches_); }

 private:
  template <class Search>
  void record(const Search& search, std::uint32_t begin, Span match) {
    // Growing a table of many groups costs more than a short row's search, so it is done seldom.
    if (matches_ == table_.size()) table_.resize(matches_ + matches_ / 2 + kMatchesAtOnce);
    for (std::uint32_t column = 0; column <= query_.groups.size(); ++column) {
      const Span span = column == 0 ? match : search.group(query_.groups[column - 1]);
      if (span.end != kUnset)
        table_.spans(column)[matches_] = Span{begin + span.start, begin + span.end};
    }
    ++matches_;
  }

  static constexpr std::size_t kMatchesAtOnce = 32;

  const Query& query_;
  const Batch& batch_;
  MatchTable& table_;
  std::size_t matches_ = 0;
};

}  // namespace harrow::regex
