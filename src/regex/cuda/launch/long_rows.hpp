#pragma once

#include <functional>

#include "regex/cuda/launch/stream.hpp"

namespace harrow::regex::cuda {

using SearchItems = std::function<void(const Search& search, std::uint64_t mean_bytes)>;

/// Has `run` search the short rows whole, and the long ones in stretches. Those it searches once to
/// count their matches, and again if their spans are wanted.
void search_in_stretches(const Stream& stream, const Search& search, const CutPlan& cuts,
                         const SearchItems& run);

}  // namespace harrow::regex::cuda
