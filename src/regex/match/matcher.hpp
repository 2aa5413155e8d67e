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
  /// How many characters of the last batch it read one by one, where it usually scans.
  virtual std::size_t decoded_characters() const { return 0; }
};

// Each matcher offers two functions: why it cannot serve a query, if so, and its constructor. The
// plan and the query outlive it.

std::optional<Refusal> refuse_literal_scan(const Plan& plan, const Query& query);
std::unique_ptr<Matcher> make_literal_scan(const Plan& plan, const Query& query);
/// Whether it settles the rows in which it finds a literal, rather than deferring them.
bool literal_scan_answers(const LiteralPlan& literals, const Query& query);

std::optional<Refusal> refuse_step_program(const Plan& plan, const Query& query);
std::unique_ptr<Matcher> make_step_program(const Plan& plan, const Query& query);

std::optional<Refusal> refuse_bit_streams(const Plan& plan, const Query& query);
std::unique_ptr<Matcher> make_bit_streams(const Plan& plan, const Query& query);

std::optional<Refusal> refuse_dfa(const Plan& plan, const Query& query);
std::unique_ptr<Matcher> make_dfa(const Plan& plan, const Query& query);

/// The backtracker takes every query and answers every row.
std::unique_ptr<Matcher> make_backtracker(const Plan& plan, const Query& query);

}  // namespace harrow::regex
