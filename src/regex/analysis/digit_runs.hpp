// Rules for personal data have few literals, but nearly all need some digits in a row.
#pragma once

#include "regex/syntax/tree.hpp"

namespace harrow::regex {

/// Unicode's decimal digits.
const CharClass& digit_class();

/// Every match has a run of at least so many of them.
std::uint32_t required_digit_run(const Node& root, const ClassTable& classes);

}  // namespace harrow::regex
