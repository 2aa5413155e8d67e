#pragma once

#include "cli/regex/invocation.hpp"

namespace harrow::cli {

/// Prints the matchers that the invocation's pattern gets and, if it has files, the rows that each
/// answers.
void explain(const Invocation& invocation);

}  // namespace harrow::cli
