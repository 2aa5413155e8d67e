// The order in which threads take a column's ranges.
#pragma once

#include <functional>
#include <span>

#include "columns/batch_reader.hpp"

namespace harrow::regex {

/// Calls `task` with the index of each range. Of several `RowError`s, the first range's is
/// thrown.
void run_ranges(std::span<const columns::RowRange> ranges, std::size_t threads,
                const std::function<void(std::size_t)>& task);

}  // namespace harrow::regex
