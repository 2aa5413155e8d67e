#pragma once

#include <cstddef>
#include <string_view>

#include "harrow/regex/flags.hpp"
#include "regex/syntax/tree.hpp"

namespace harrow::regex {

/// Throws `PatternError`, or `LimitError` if the pattern would compile to over `compiled_bytes`.
Syntax parse(std::string_view pattern, Flags flags, std::size_t compiled_bytes,
             Dialect dialect = Dialect::kPython);

}  // namespace harrow::regex
