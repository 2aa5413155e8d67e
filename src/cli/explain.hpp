#pragma once

#include "cli/job.hpp"

namespace harrow::cli {

/// Prints the matchers that the job's pattern gets and, if it has files, the rows that each
/// answers.
void explain(const Job& job);

}  // namespace harrow::cli
