#pragma once

#include <cstddef>

#include "regex/syntax/tree.hpp"

namespace harrow::regex {

/// Rewrites a tree as it was written into one with the same matches that is quicker to run. Throws
/// `LimitError` if the classes that it makes pass `compiled_bytes`.
void simplify(Syntax& syntax, std::size_t compiled_bytes);

}  // namespace harrow::regex
