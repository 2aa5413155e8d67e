#pragma once

#include <memory>
#include <unordered_map>

#include "regex/meta/pipeline.hpp"
#include "regex/sets/candidates.hpp"
#include "regex/sets/hit_verifier.hpp"
#include "regex/sets/set_program.hpp"

namespace harrow::regex {

/// The answer for one batch: a match table, and which member each of its matches belongs to.
struct SetMatches {
  MatchTable table;
  Buffer<std::uint32_t> members;
};

/// Answers one query about batch after batch, on one thread. Each pattern runs on a copy of its own
/// candidate rows, with the matchers that it would have alone, or in documents only at its hits.
class SetMatcher {
 public:
  /// Large, so that each pattern has enough rows to repay a run of its own.
  static constexpr std::size_t kBatchBytes = std::size_t{512} << 10;

  SetMatcher(const SetProgram& set, const SetQuery& query);

  /// Valid until the next call.
  SetMatches& run(const Batch& batch);

 private:
  struct Runner {
    Runner(Choice chosen) : choice(std::move(chosen)), pipeline(choice) {}

    Choice choice;
    Pipeline pipeline;
  };

  struct Found {
    std::uint32_t row;
    std::uint32_t member;
    std::size_t first_span;  // in `spans_`
  };

  Query query_for(std::uint32_t member) const;
  Runner& runner_for(std::uint32_t member, std::size_t bytes);
  void verify(std::uint32_t member, const Batch& batch, std::span<const std::uint32_t> rows);
  bool verify_at_hits(std::uint32_t member, const Batch& batch);
  void take_in(std::uint32_t member, const MatchTable& table, const Batch& part, const Batch& batch,
               std::span<const std::uint32_t> rows);
  void find_words(const Batch& batch);
  void report_members(std::span<Found> found);
  void sort_by_row(std::uint32_t rows);
  void report(const Found& found);
  void report_leftmost(std::span<Found> found, const Batch& batch);
  void report_each(std::span<const Found> found);
  void report_hits(std::span<Found> found);
  void sort_by_start(std::span<Found> found) const;
  bool are_independent(std::span<const Found> found) const;
  void search_together(std::span<const Found> found, const Batch& batch);

  const SetProgram& set_;
  const SetQuery& query_;
  std::size_t columns_;
  const WordRules* word_rules_;
  const SelectorTables& selector_;
  Candidates candidates_;
  Buffer<std::uint32_t> word_starts_;
  Buffer<WordTable::Hit> word_hits_;
  /// By member, where in the batch its next match may start.
  std::vector<std::uint32_t> next_starts_;
  std::unique_ptr<HitVerifier> verifier_;
  std::unordered_map<std::uint32_t, std::unique_ptr<Runner>> runners_;
  std::unique_ptr<Runner> passing_runner_;
  columns::BatchSelection selection_;
  std::vector<std::uint32_t> rows_;
  std::vector<std::uint32_t> found_by_row_;
  std::vector<Found> found_;
  std::vector<Found> sorted_;
  std::vector<Span> spans_;
  SetMatches matches_;
};

}  // namespace harrow::regex
