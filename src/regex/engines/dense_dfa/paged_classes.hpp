#pragma once

#include <cstdint>
#include <vector>

#include "regex/nfa/equivalence_classes.hpp"

namespace harrow::regex {

/// The alphabet of all of a tree's tables.
struct PagedClasses : EquivalenceClasses {
  static constexpr std::uint32_t kPrefixes = 64 * 64;
  static constexpr std::uint16_t kInvalid = UINT16_MAX;

  /// The columns of characters of two and three bytes, in pages of 64 that go by the last byte.
  /// It begins with the page for each prefix: the low six bits of each of the other bytes.
  std::vector<std::uint16_t> pages;
};

/// It also refuses the trees that can have no table.
Expected<PagedClasses> build_paged_classes(const Node& root, const Syntax& syntax);

}  // namespace harrow::regex
