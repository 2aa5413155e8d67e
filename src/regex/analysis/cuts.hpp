// Where a row can be cut so that its pieces are searched apart.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/expected.hpp"
#include "regex/analysis/byte_set.hpp"
#include "regex/syntax/tree.hpp"

namespace harrow::regex {

struct CutPlan {
  /// By ASCII byte, and last for all others: the bytes that some path reads directly after it.
  std::array<FirstBytes, 129> followers{};
  /// The bytes on either side of a piece that assertions and lookaround can see.
  std::uint32_t margin = 0;

  /// `at` is inside the row, and not at its start.
  constexpr bool is_cut(const std::uint8_t* text, std::uint32_t at) const {
    return !followers[std::min<unsigned>(text[at - 1], 128)].has(text[at]) &&
           !is_continuation(text[at]);
  }
  /// The first cut in `[from, limit)`, or `limit`.
  constexpr std::uint32_t next_cut(const std::uint8_t* text, std::uint32_t from,
                                   std::uint32_t limit) const {
    while (from < limit && !is_cut(text, from)) ++from;
    return from;
  }
  /// The last cut in `(limit, from]`, or `limit`.
  constexpr std::uint32_t previous_cut(const std::uint8_t* text, std::uint32_t from,
                                       std::uint32_t limit) const {
    while (from > limit && !is_cut(text, from)) --from;
    return from;
  }
};

Expected<CutPlan> build_cut_plan(const Node& root, const Syntax& syntax);

}  // namespace harrow::regex
