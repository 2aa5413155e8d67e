#pragma once

#include <cstddef>

#include "harrow/layout/mapping.hpp"

namespace harrow::layout {

// No memory: stores are dropped and loads give zero. With Split, it switches fields off.
struct Null {
  template <class Fields>
  struct Mapping {
    static constexpr std::size_t kBlocks = 0;
    static constexpr Traits kTraits = {.independent = true};

    HARROW_INLINE static constexpr std::size_t block_bytes(std::size_t, std::size_t) { return 0; }
    template <std::size_t kLeaf>
    HARROW_INLINE static LeafType<Fields, kLeaf> load(Blocks, auto) {
      return {};
    }
    template <std::size_t kLeaf>
    HARROW_INLINE static void store(Blocks, auto, LeafType<Fields, kLeaf>) {}
    template <std::size_t kLeaf>
    HARROW_INLINE static constexpr void footprint(auto, auto&&) {}
  };
};

}  // namespace harrow::layout
