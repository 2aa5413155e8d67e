#pragma once

#include <cstddef>

#include "harrow/layout/mapping.hpp"

namespace harrow::layout {

// A struct of arrays, each leaf in a block of its own. An array field's block holds one column
// after the other.
struct SoA {
  template <class Fields>
  struct Mapping {
    static constexpr std::size_t kBlocks = Fields::kCount;
    static constexpr Traits kTraits = {.independent = true, .adjacent = true};

    HARROW_INLINE static constexpr std::size_t block_bytes(std::size_t block,
                                                           std::size_t capacity) {
      constexpr auto kLeaves = Fields::kSchema.leaves;
      return capacity * kLeaves.items[block].elements * kLeaves.items[block].size;
    }
    template <std::size_t kLeaf>
    HARROW_INLINE static constexpr Location locate(auto place) {
      return {kLeaf, 0, place.element * place.capacity + place.index()};
    }
  };
};

// A struct of arrays in one block. Each column begins on a cache line.
struct SingleBlockSoA {
  template <class Fields>
  struct Mapping {
    static constexpr std::size_t kBlocks = 1;
    static constexpr Traits kTraits = {.independent = true, .adjacent = true};

    HARROW_INLINE static constexpr std::size_t block_bytes(std::size_t, std::size_t capacity) {
      return capacity == 0 ? 0 : column_length(capacity) * kPackedBytes<Fields>;
    }
    template <std::size_t kLeaf>
    HARROW_INLINE static constexpr Location locate(auto place) {
      using Info = Leaf<Fields, kLeaf>;
      const std::size_t columns_before = Info::kBytesBefore + place.element * Info::kSize;
      return {0, columns_before * column_length(place.capacity), place.index()};
    }

   private:
    // The fewest records that fill whole cache lines in every column.
    static constexpr std::size_t kGranule = [] {
      std::size_t granule = 1;
      for (const auto& leaf : Fields::kSchema.leaves.items) {
        while (granule * leaf.size % 64 != 0) granule *= 2;
      }
      return granule;
    }();

    // An odd number of granules: columns a power of two apart would compete for one cache set.
    HARROW_INLINE static constexpr std::size_t column_length(std::size_t capacity) {
      return detail::round_up(capacity, kGranule) | kGranule;
    }
  };
};

}  // namespace harrow::layout
