#pragma once

#include <functional>
#include <span>
#include <vector>

#include "columns/array_data.hpp"

namespace harrow::columns {

using Copies = std::vector<std::function<void()>>;

/// Sizes `whole` to go on with `parts`, and adds the bulk copies that fill it to `copies`. They may
/// run in any order and on any thread. Neither the whole nor a part is finished.
void plan_concatenation(ArrayData& whole, std::span<const ArrayData* const> parts, Copies& copies);

}  // namespace harrow::columns
