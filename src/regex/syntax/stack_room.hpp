#pragma once

#include <cstdint>

namespace harrow::regex {

/// Passes over a tree recurse. Throws `LimitError` if this thread's stack has no room left for
/// those over a tree of this height.
void check_stack_room(std::uint32_t height);

}  // namespace harrow::regex
