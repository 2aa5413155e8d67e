#pragma once

#include <functional>

#include "regex/matches/matcher.hpp"

namespace harrow::regex {

/// Every empty row has the same answer, which another engine gives once.
class EmptyRows {
 public:
  using MakeMatcher = std::function<std::unique_ptr<Matcher>()>;

  EmptyRows(MakeMatcher make_matcher, const Query& query)
      : make_matcher_(std::move(make_matcher)), one_row_(query), all_rows_(query) {}

  /// Adds the matches of `rows`, which are empty and have none in `table`.
  void answer(const Batch& batch, std::span<const std::uint32_t> rows, MatchTable& table);

 private:
  Batch empty_batch(std::uint32_t rows);

  MakeMatcher make_matcher_;
  MatchTable one_row_;  // without rows until it is needed
  MatchTable all_rows_;
  Buffer<std::uint32_t> offsets_;
};

}  // namespace harrow::regex
