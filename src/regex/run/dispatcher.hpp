#pragma once

#include <string>

#include "columns/source.hpp"
#include "regex/meta/job.hpp"
#include "regex/meta/plan.hpp"
#include "regex/meta/row_tally.hpp"
#include "regex/ops/operation.hpp"

namespace harrow::regex {

/// Whether a list comes back as a struct with a field for each place.
enum class Shape : std::uint8_t { kAsItIs, kExpanded };

/// Runs any job over a column, wherever the two are.
Array run_job(const Job& job, const columns::Source& source, Shape shape = Shape::kAsItIs);

/// Chooses the matchers for an operation of one pattern, and runs that job. A `tally` gets its
/// rows.
Array dispatch(const Program& program, const Operation& operation, const columns::Source& source,
               Device device, Shape shape = Shape::kAsItIs, RowTally* tally = nullptr);

/// What `dispatch` would choose, in words.
std::string explain(const Program& program, const Operation& operation, Device device);

}  // namespace harrow::regex
