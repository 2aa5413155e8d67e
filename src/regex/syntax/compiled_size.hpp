#pragma once

#include <cstddef>

#include "regex/syntax/tree.hpp"

namespace harrow::regex {

/// What the pattern's automaton and classes would take, found without writing out its repeats.
/// Every form of the pattern, in either direction, is at most about this large, so one that is
/// within its limit here needs no check when it is built. `SIZE_MAX` if it can never be built.
std::size_t compiled_size(const Syntax& syntax);

/// Throws `LimitError` if `bytes` is over `limit`.
void check_compiled_size(std::size_t bytes, std::size_t limit);

}  // namespace harrow::regex
