#pragma once

#include "regex/match/matcher.hpp"

namespace harrow::regex {

/// Every empty row has the same answer, which the backtracker gives once.
class EmptyRows {
 public:
  EmptyRows(const Plan& plan, const Query& query)
      : plan_(plan), query_(query), one_row_(query), all_rows_(query) {}

  /// Adds the matches of `rows`, which are empty and have none in `table`.
  void answer(const Batch& batch, std::span<const std::uint32_t> rows, MatchTable& table);

 private:
  Batch empty_batch(std::uint32_t rows);

  const Plan& plan_;
  const Query& query_;
  MatchTable one_row_;  // without rows until it is needed
  MatchTable all_rows_;
  columns::Buffer<std::uint32_t> offsets_;
};

}  // namespace harrow::regex
