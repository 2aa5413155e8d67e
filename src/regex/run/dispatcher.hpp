#pragma once

#include <string>

#include "columns/source.hpp"
#include "regex/meta/choice.hpp"
#include "regex/meta/job.hpp"

namespace harrow::regex {

/// Whether a list comes back as a struct with a field for each place.
enum class Shape : std::uint8_t { kAsItIs, kExpanded };

/// Appends a value for each row, and marks the null ones.
void run_batch(BatchWorker& worker, const Batch& batch, ArrayData& result);

/// Runs any job over a column, wherever the two are.
Array run_job(const Job& job, const columns::Source& source, Shape shape = Shape::kAsItIs);

/// Chooses the matchers for an operation of one pattern, and runs that job. A `tally` gets its
/// rows.
Array dispatch(const Program& program, const Operation& operation, const columns::Source& source,
               Device device, Shape shape = Shape::kAsItIs, RowTally* tally = nullptr);

Choice choose_for(const Program& program, const Operation& operation, Device device);
/// Both arguments must outlive it.
std::unique_ptr<BatchWorker> make_pattern_worker(const Choice& choice, const Operation& operation);

/// What `dispatch` would choose, in words.
std::string explain(const Program& program, const Operation& operation, Device device);

}  // namespace harrow::regex
