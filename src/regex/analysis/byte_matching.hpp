#pragma once

#include "regex/syntax/tree.hpp"

namespace harrow::regex {

/// Whether the matches and their groups stay the same if each byte above ASCII is taken for a
/// character of its own, as they do for `"[^"]*"`.
bool can_match_bytes(const Node& root, const Syntax& syntax);

}  // namespace harrow::regex
