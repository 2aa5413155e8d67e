#pragma once

#include <cstddef>

#include "harrow/layout/mapping.hpp"

namespace harrow::layout {

// An array of tiles, each a small struct of arrays for kLanes records.
template <std::size_t kLanes>
struct AoSoA {
  static_assert(kLanes > 0, "AoSoA needs at least one lane");

  template <class Fields>
  struct Mapping {
    static constexpr std::size_t kBlocks = 1;
    static constexpr Traits kTraits = {
        .lanes = kLanes, .independent = true, .adjacent = kLanes > 1, .tiled = true};

    HARROW_INLINE static constexpr std::size_t block_bytes(std::size_t, std::size_t capacity) {
      return (capacity + kLanes - 1) / kLanes * kTileBytes;
    }
    template <std::size_t kLeaf, std::size_t kStep>
    HARROW_INLINE static constexpr Location locate(Place<kStep> place) {
      if constexpr (kLanes % kStep == 0) {
        constexpr std::size_t kSteps = kLanes / kStep;
        constexpr std::size_t kOffset = kTile.leaves.items[kLeaf].offset;
        const std::size_t lane = place.group % kSteps * kStep + place.lane;
        return {0, place.group / kSteps * kTileBytes + kOffset, place.element * kLanes + lane};
      } else {
        return locate<kLeaf>(Place<>{place.index(), 0, place.element, place.capacity});
      }
    }

   private:
    static constexpr auto kTile = [] {
      auto leaves = Fields::kSchema.leaves;
      for (auto& leaf : leaves.items) leaf.elements *= kLanes;
      return detail::lay_out(leaves);
    }();
    static constexpr std::size_t kTileBytes = kTile.bytes;
  };
};

}  // namespace harrow::layout
