#pragma once

#include "regex/engines/steps/first_path.hpp"
#include "regex/matches/matcher.hpp"

namespace harrow::regex {

/// Answers rows from the places in them at which a match can begin.
class HitFollower {
 public:
  HitFollower(const StepPlan& steps, const Syntax& syntax, const Query& query)
      : steps_(steps), syntax_(syntax), query_(query) {}

  void clear() { starts_.clear(); }
  std::size_t size() const { return starts_.size(); }

  /// Rows come in order. Returns false if this one has too many starts, and must be given up.
  bool add(std::uint32_t row, std::uint32_t start);
  /// Forgets the last row's starts, if it is `row`.
  void give_up(std::uint32_t row);

  /// Fills the table, and adds the rows that it cannot settle to `deferred`. Returns the number of
  /// characters that it read one by one.
  std::size_t answer(const Batch& batch, MatchTable& table, RowList& deferred);

 private:
  struct Start {
    std::uint32_t at;
    std::uint32_t row;
    std::uint32_t match_end;  // 0 if there is no match
  };

  void choose_matches(MatchTable& table, RowList& deferred);

  const StepPlan& steps_;
  const Syntax& syntax_;
  const Query& query_;
  Buffer<Start> starts_;
  Buffer<Lane> lanes_;
  Buffer<std::uint8_t> undecided_;
  Buffer<ArmEntry> entries_;
  Buffer<std::uint32_t> chosen_;
};

}  // namespace harrow::regex
