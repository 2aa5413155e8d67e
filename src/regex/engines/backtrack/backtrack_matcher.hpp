// The backtracker on the host.
#pragma once

#include "regex/engines/backtrack/backtrack_tables.hpp"
#include "regex/engines/backtrack/start_filter.hpp"
#include "regex/matches/matcher.hpp"

namespace harrow::regex {

// The machine's tables and the query must outlive these.

/// It takes every query and answers every row.
std::unique_ptr<Matcher> make_backtracker(const Machine& machine, std::optional<StartFilter> filter,
                                          const Query& query);
/// This one defers the rows that take more steps.
std::unique_ptr<Matcher> make_backtracker_trial(const Machine& machine, std::int64_t steps_per_byte,
                                                const Query& query);

}  // namespace harrow::regex
