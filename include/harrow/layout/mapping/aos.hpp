#pragma once

#include <cstddef>
#include <cstring>

#include "harrow/layout/mapping.hpp"

namespace harrow::layout {

// An array of structs, byte for byte what Record[] is.
struct AoS {
  template <class Fields>
  struct Mapping {
    static constexpr std::size_t kBlocks = 1;
    static constexpr Traits kTraits = {.independent = true, .tiled = true};

    HARROW_INLINE static constexpr std::size_t block_bytes(std::size_t, std::size_t capacity) {
      return capacity * kRecordBytes<Fields>;
    }
    template <std::size_t kLeaf>
    HARROW_INLINE static constexpr Location locate(auto place) {
      return {0, place.index() * kRecordBytes<Fields> + Leaf<Fields, kLeaf>::offset(place.element)};
    }
  };
};

// An array of structs whose leaves are put in the order of falling alignment, which leaves no gap
// between them. Unlike PackedAoS it keeps each aligned, and so plain.
struct MinPaddingAoS {
  template <class Fields>
  struct Mapping {
    static constexpr std::size_t kBlocks = 1;
    static constexpr Traits kTraits = {.independent = true, .tiled = true};

    HARROW_INLINE static constexpr std::size_t block_bytes(std::size_t, std::size_t capacity) {
      return capacity * kBytes;
    }
    template <std::size_t kLeaf>
    HARROW_INLINE static constexpr Location locate(auto place) {
      return {0, place.index() * kBytes + kOffset<kLeaf>, place.element};
    }

   private:
    static constexpr std::size_t kBytes =
        detail::round_up(kPackedBytes<Fields>, detail::lay_out(Fields::kSchema.leaves).alignment);
    template <std::size_t kLeaf>
    static constexpr std::size_t kOffset = [] {
      const auto& leaves = Fields::kSchema.leaves.items;
      std::size_t offset = 0;
      for (std::size_t other = 0; other != Fields::kCount; ++other) {
        const bool is_tied = leaves[other].alignment == leaves[kLeaf].alignment;
        if (is_tied ? other + 1 <= kLeaf : leaves[other].alignment > leaves[kLeaf].alignment)
          offset += leaves[other].elements * leaves[other].size;
      }
      return offset;
    }();
  };
};

// An array of structs without padding. A reference to a misaligned value would be undefined
// behaviour, so its leaves are computed; each access is still one load or store.
struct PackedAoS {
  template <class Fields>
  struct Mapping {
    static constexpr std::size_t kBlocks = 1;
    static constexpr Traits kTraits = {.independent = true, .tiled = true};

    HARROW_INLINE static constexpr std::size_t block_bytes(std::size_t, std::size_t capacity) {
      return capacity * kPackedBytes<Fields>;
    }
    template <std::size_t kLeaf>
    HARROW_INLINE static LeafType<Fields, kLeaf> load(Blocks blocks, auto place) {
      LeafType<Fields, kLeaf> value;
      memcpy(&value, blocks[0] + offset<kLeaf>(place), Leaf<Fields, kLeaf>::kSize);
      return value;
    }
    template <std::size_t kLeaf>
    HARROW_INLINE static void store(Blocks blocks, auto place, LeafType<Fields, kLeaf> value) {
      memcpy(blocks[0] + offset<kLeaf>(place), &value, Leaf<Fields, kLeaf>::kSize);
    }
    template <std::size_t kLeaf>
    HARROW_INLINE static constexpr void footprint(auto place, auto&& mark) {
      mark(BitRange{0, 8 * offset<kLeaf>(place), 8 * Leaf<Fields, kLeaf>::kSize});
    }

   private:
    template <std::size_t kLeaf>
    HARROW_INLINE static constexpr std::size_t offset(auto place) {
      return place.index() * kPackedBytes<Fields> +
             Leaf<Fields, kLeaf>::template offset<true>(place.element);
    }
  };
};

}  // namespace harrow::layout
