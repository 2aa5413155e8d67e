// An engine knows only its own tables. For each, these tell why it cannot serve a query, if so, and
// give it its part of a plan. The plan and the query must outlive the matcher.
#pragma once

#include <memory>
#include <optional>

#include "regex/matches/matcher.hpp"
#include "regex/meta/plan.hpp"

namespace harrow::regex {

std::optional<Refusal> refuse_literal_scan(const Plan& plan, const Query& query);
std::unique_ptr<Matcher> start_literal_scan(const Plan& plan, const Query& query);
/// Whether it runs the step program from each literal that it finds.
bool literal_scan_follows_hits(const Plan& plan, const Query& query);

std::optional<Refusal> refuse_words(const Plan& plan, const Query& query);
std::unique_ptr<Matcher> start_words(const Plan& plan, const Query& query);

std::optional<Refusal> refuse_step_program(const Plan& plan, const Query& query);
std::unique_ptr<Matcher> start_step_program(const Plan& plan, const Query& query);

std::optional<Refusal> refuse_bit_streams(const Plan& plan, const Query& query);
std::unique_ptr<Matcher> start_bit_streams(const Plan& plan, const Query& query);

std::optional<Refusal> refuse_dfa(const Plan& plan, const Query& query);
std::unique_ptr<Matcher> start_lazy_dfa(const Plan& plan, const Query& query);
/// This one defers the rows whose answer does not lie near their start.
std::unique_ptr<Matcher> start_lazy_dfa_trial(const Plan& plan, const Query& query);

std::optional<Refusal> refuse_counters(const Plan& plan, const Query& query);
std::unique_ptr<Matcher> start_counters(const Plan& plan, const Query& query);

std::unique_ptr<Matcher> start_backtracker(const Plan& plan, const Query& query);
/// This one defers the rows on which the counters would be faster. It requires their plan.
std::unique_ptr<Matcher> start_backtracker_trial(const Plan& plan, const Query& query);

}  // namespace harrow::regex
