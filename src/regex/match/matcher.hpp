#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "columns/batch.hpp"
#include "regex/match/match_table.hpp"
#include "regex/plan/plan.hpp"

namespace harrow::regex {

using columns::Batch;
using RowList = columns::Buffer<std::uint32_t>;

enum class Outcome : std::uint8_t {
  kAnswered,  // for every row but the deferred ones
  kDeclined,  // the table and the list mean nothing
};

/// Work whose amount depends on the text, and which the next matcher would not have had.
struct Effort {
  std::size_t decoded_characters = 0;  // read one by one, rather than scanned
  std::size_t followed_hits = 0;
};

/// Answers one query about batch after batch, on one thread. It may leave rows to the next matcher,
/// but what it does answer is exactly what `re` would.
class Matcher {
 public:
  Matcher() = default;
  Matcher(const Matcher&) = delete;
  Matcher& operator=(const Matcher&) = delete;
  virtual ~Matcher() = default;

  /// `table` comes reset and `deferred` empty. Deferred rows are listed in order, with no match.
  virtual Outcome run(const Batch& batch, MatchTable& table, RowList& deferred) = 0;
  /// For the last batch.
  virtual Effort effort() const { return {}; }
};

// Each matcher offers two functions: why it cannot serve a query, if so, and its constructor. The
// plan and the query outlive it.

std::optional<Refusal> refuse_literal_scan(const Plan& plan, const Query& query);
std::unique_ptr<Matcher> make_literal_scan(const Plan& plan, const Query& query);
/// Whether it settles the rows in which it finds a literal, rather than deferring them.
bool literal_scan_answers(const LiteralPlan& literals, const Query& query);
/// Whether it runs the step program from each literal that it finds.
bool literal_scan_follows_hits(const Plan& plan, const Query& query);

std::optional<Refusal> refuse_step_program(const Plan& plan, const Query& query);
std::unique_ptr<Matcher> make_step_program(const Plan& plan, const Query& query);

std::optional<Refusal> refuse_bit_streams(const Plan& plan, const Query& query);
std::unique_ptr<Matcher> make_bit_streams(const Plan& plan, const Query& query);

std::optional<Refusal> refuse_dfa(const Plan& plan, const Query& query);
std::unique_ptr<Matcher> make_dfa(const Plan& plan, const Query& query);

std::optional<Refusal> refuse_counters(const Plan& plan, const Query& query);
std::unique_ptr<Matcher> make_counters(const Plan& plan, const Query& query);

/// The backtracker takes every query and answers every row.
std::unique_ptr<Matcher> make_backtracker(const Plan& plan, const Query& query);
/// This one defers the rows on which the counters would be faster. It requires their plan.
std::unique_ptr<Matcher> make_backtracker_trial(const Plan& plan, const Query& query);

}  // namespace harrow::regex
