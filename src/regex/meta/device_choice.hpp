// The dispatcher's choice of kernels for a device.
#pragma once

#include <optional>

#include "regex/meta/choice.hpp"

namespace harrow::regex {

/// Fills in the picks of a choice whose plan and query are set.
void choose_kernels(Choice& choice, std::optional<MatcherId> preferred);

/// Whether a match's start follows from its end without a backward table.
bool knows_starts(const Plan& plan);

/// The table that the DFA runs first. One for presence only filters the rows for other queries.
DenseKind table_for(const Plan& plan, const Query& query);
/// Whether the step program can find the groups of a known match.
bool steps_find_groups(const Plan& plan);

}  // namespace harrow::regex
