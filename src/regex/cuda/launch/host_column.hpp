// A column on the host passes through a device in chunks, so it may be larger than the card.
#pragma once

#include <vector>

#include "columns/batch_reader.hpp"
#include "regex/cuda/runtime/backend.hpp"
#include "regex/meta/job.hpp"

namespace harrow::regex::cuda {

/// Runs a range of rows on a stream of its own, and returns an unfinished result for each chunk.
/// Several threads do so at once, and then one's copies overlap another's kernels.
std::vector<columns::ArrayData> run_in_chunks(Backend& backend, const Job& job,
                                              const columns::Source& source,
                                              columns::RowRange range);

void release_staging_memory();

}  // namespace harrow::regex::cuda
