#pragma once

#include <vector>

#include "regex/syntax/tree.hpp"

namespace harrow::regex {

/// An alternation with the same matches in the same order, in which arms share their common
/// beginnings and neighbouring arms of one character are one class.
Node merge_arms(std::vector<Node> arms, ClassTable& classes);

}  // namespace harrow::regex
