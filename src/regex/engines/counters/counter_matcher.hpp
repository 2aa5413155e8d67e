// The counters on the host.
#pragma once

#include "regex/engines/counters/counter_plan.hpp"
#include "regex/matches/matcher.hpp"

namespace harrow::regex {

/// The machine's tables and the query must outlive it.
std::unique_ptr<Matcher> make_counters(const CounterMachine& machine, const Query& query);

}  // namespace harrow::regex
