#pragma once

#include "regex/meta/choice.hpp"

namespace harrow::regex {

/// Answers anew, with the backtracker, for the rows that have a stray mark. See `Semantics`.
class StrayMarkSearch {
 public:
  explicit StrayMarkSearch(const Choice& choice);

  void correct(const Batch& batch, MatchTable& table);

 private:
  void find_rows(const Batch& batch);

  const Choice& choice_;
  Classes classes_;
  ShuftiTable leads_;  // the first bytes of the marks
  Buffer<std::uint32_t> positions_;
  RowList rows_;
  columns::BatchSelection selection_;
  MatchTable table_;
  std::unique_ptr<Matcher> backtracker_;
};

}  // namespace harrow::regex
