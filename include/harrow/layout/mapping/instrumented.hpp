// Layouts that watch another. Their counters lie in further blocks of the view, so every copy of a
// view, on any thread or device, counts into the same place.
#pragma once

#include <cstddef>

#include "harrow/layout/mapping.hpp"

namespace harrow::layout {
namespace detail {

using Counter = unsigned long long;  // the type that CUDA's atomicAdd takes

HARROW_INLINE void count(std::byte* counters, std::size_t index) {
  Counter* counter = reinterpret_cast<Counter*>(counters) + index;
#ifdef __CUDA_ARCH__
  atomicAdd(counter, Counter{1});
#else
  __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
#endif
}

// Passes every access to Layout after Tally::For<Inner, Fields> has counted it.
template <class Layout, class Tally>
struct Watched {
  template <class Fields>
  struct Mapping {
    using Inner = MappingOf<Layout, Fields>;
    using Counters = typename Tally::template For<Inner, Fields>;
    static constexpr std::size_t kFirstCounterBlock = Inner::kBlocks;
    static constexpr std::size_t kBlocks = Inner::kBlocks + Counters::kBlocks;
    static constexpr Traits kTraits = {.lanes = kTraitsOf<Inner>.lanes};

    HARROW_INLINE static constexpr std::size_t block_bytes(std::size_t block,
                                                           std::size_t capacity) {
      return block + 1 <= kFirstCounterBlock
                 ? Inner::block_bytes(block, capacity)
                 : Counters::count(block - kFirstCounterBlock, capacity) * sizeof(Counter);
    }
    template <std::size_t kLeaf>
    HARROW_INLINE static LeafType<Fields, kLeaf> load(Blocks blocks, auto place) {
      Counters::template note<kLeaf, 0>(blocks + kFirstCounterBlock, place);
      return load_leaf<Inner, kLeaf, LeafType<Fields, kLeaf>>(blocks, place);
    }
    template <std::size_t kLeaf>
    HARROW_INLINE static void store(Blocks blocks, auto place, LeafType<Fields, kLeaf> value) {
      Counters::template note<kLeaf, 1>(blocks + kFirstCounterBlock, place);
      store_leaf<Inner, kLeaf>(blocks, place, value);
    }
    template <std::size_t kLeaf>
    HARROW_INLINE static constexpr void footprint(auto place, auto&& mark) {
      leaf_footprint<Inner, kLeaf, LeafType<Fields, kLeaf>>(place, mark);
    }
  };
};

// Reads, then writes, for each leaf.
struct PerLeaf {
  template <class Inner, class Fields>
  struct For {
    static constexpr std::size_t kBlocks = 1;
    static constexpr bool kPerLeaf = true;

    HARROW_INLINE static constexpr std::size_t count(std::size_t, std::size_t) {
      return 2 * Fields::kCount;
    }
    template <std::size_t kLeaf, std::size_t kIsWrite>
    HARROW_INLINE static void note(Blocks counters, auto) {
      detail::count(counters[0], 2 * kLeaf + kIsWrite);
    }
  };
};

// Accesses for each cell of memory, a block of counters for each block of data.
template <std::size_t kBytes>
struct PerCell {
  static_assert(kBytes > 0, "a heat map's cell has at least one byte");

  template <class Inner, class Fields>
  struct For {
    static constexpr std::size_t kBlocks = Inner::kBlocks;
    static constexpr std::size_t kCellBytes = kBytes;

    HARROW_INLINE static constexpr std::size_t count(std::size_t block, std::size_t capacity) {
      return (Inner::block_bytes(block, capacity) + kBytes - 1) / kBytes;
    }
    template <std::size_t kLeaf, std::size_t>
    HARROW_INLINE static void note(Blocks counters, auto place) {
      leaf_footprint<Inner, kLeaf, LeafType<Fields, kLeaf>>(place, [&](BitRange range) {
        const std::size_t last = (range.first + range.count - 1) / (8 * kBytes);
        for (std::size_t cell = range.first / (8 * kBytes); cell <= last; ++cell) {
          detail::count(counters[range.block], cell);
        }
      });
    }
  };
};

}  // namespace detail

// Counts the reads and writes of each field: see access_counts().
template <class Layout>
using CountAccesses = detail::Watched<Layout, detail::PerLeaf>;

// Counts the accesses to each kCellBytes of memory: see heat() and heat_map_svg().
template <class Layout, std::size_t kCellBytes = 1>
using HeatMap = detail::Watched<Layout, detail::PerCell<kCellBytes>>;

}  // namespace harrow::layout
