// Follows a recipe on the host.
#pragma once

#include <functional>
#include <span>

#include "regex/ops/operation.hpp"

namespace harrow::regex {

/// Appends a value for each row of the batch. Null rows have no match, and the caller marks them
/// null if this does not. Each thread has its own, which may keep scratch.
using Writer = std::function<void(const Batch&, MatchTable&, ArrayData&)>;

/// The recipe must outlive it.
Writer make_writer(const Recipe& recipe);

void check_counts_fit(std::span<const std::uint32_t> counts);

}  // namespace harrow::regex
