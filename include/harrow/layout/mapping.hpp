// The contract between views and layouts; docs/layout.md shows how to write a layout against it.
#pragma once

#include <concepts>
#include <cstddef>

#include "harrow/layout/fields.hpp"

namespace harrow::layout {

// The value that a mapping is asked about. Loops walk records in groups of kStep, so that a tiled
// mapping can find the tile without a division; every other mapping calls index().
template <std::size_t kStep = 1>
struct Place {
  std::size_t group;
  std::size_t lane;
  std::size_t element;   // within the arrays around the leaf, row-major; else 0
  std::size_t capacity;  // how many records the blocks were sized for

  HARROW_INLINE constexpr std::size_t index() const { return group * kStep + lane; }
};

// A value is number `index` of an array of its type that begins `offset` bytes into a block. Saying
// it as a programmer would, and not in bytes alone, gets the same instructions from the compiler.
struct Location {
  std::size_t block;
  std::size_t offset;
  std::size_t index = 0;
};

// Bits that hold a value or a part of one.
struct BitRange {
  std::size_t block;
  std::size_t first;
  std::size_t count;
};

using Blocks = std::byte* const*;

inline constexpr std::size_t kCacheLine = 64;
// Far beyond any memory, yet low enough that no mapping's size in bits overflows.
inline constexpr std::size_t kMaxBytes = std::size_t{1} << 54;

// A plain leaf is an object in memory, and a view hands out a real reference to it.
template <class M, std::size_t kLeaf>
concept PlainLeaf = requires(Place<> place) {
  { M::template locate<kLeaf>(place) } -> std::same_as<Location>;
};

// A computed leaf is loaded and stored by the mapping, and a view hands out a proxy.
template <class M, class Fields, std::size_t kLeaf>
concept ComputedLeaf = requires(Blocks blocks, Place<> place, LeafType<Fields, kLeaf> value) {
  { M::template load<kLeaf>(blocks, place) } -> std::same_as<LeafType<Fields, kLeaf>>;
  M::template store<kLeaf>(blocks, place, value);
};

template <class Layout, class Fields>
using MappingOf = typename Layout::template Mapping<Fields>;

namespace detail {

template <class M, class Fields, class = std::make_index_sequence<Fields::kCount>>
inline constexpr bool kCoversLeaves = false;
template <class M, class Fields, std::size_t... kLeaf>
inline constexpr bool kCoversLeaves<M, Fields, std::index_sequence<kLeaf...>> =
    ((PlainLeaf<M, kLeaf> || ComputedLeaf<M, Fields, kLeaf>) && ...);

template <class M, class Fields, class = std::make_index_sequence<Fields::kCount>>
inline constexpr bool kAllPlain = false;
template <class M, class Fields, std::size_t... kLeaf>
inline constexpr bool kAllPlain<M, Fields, std::index_sequence<kLeaf...>> =
    (PlainLeaf<M, kLeaf> && ...);

// The longest group of lanes that suits two mappings; 1 stands for no preference.
HARROW_HOST_DEVICE constexpr std::size_t common_lanes(std::size_t left, std::size_t right) {
  if (left == 1 || right == 1) return left * right;
  std::size_t lanes = left;
  while (left % lanes != 0 || right % lanes != 0) --lanes;
  return lanes;
}

}  // namespace detail

// A layout is a type with a member template Mapping<Fields>. A mapping has no state: it says how
// many blocks of memory it needs, how large they are, and where or how each leaf is stored.
template <class Layout, class Fields>
concept LayoutFor = requires(std::size_t block, std::size_t capacity) {
  { MappingOf<Layout, Fields>::kBlocks } -> std::convertible_to<std::size_t>;
  { MappingOf<Layout, Fields>::block_bytes(block, capacity) } -> std::same_as<std::size_t>;
} && detail::kCoversLeaves<MappingOf<Layout, Fields>, Fields>;

// What a mapping may promise, as `static constexpr Traits kTraits`, to be served by faster loops.
struct Traits {
  // Loops should walk this many records at a time.
  std::size_t lanes = 1;
  // Threads and vector lanes may write to different records at once.
  bool independent = false;
  // Consecutive records' values of a leaf are neighbours: within a group of lanes, or throughout
  // if lanes is 1.
  bool adjacent = false;
  // The one block is a row of like tiles, each holding a group of lanes.
  bool tiled = false;
};

template <class M>
inline constexpr Traits kTraitsOf = {};
template <class M>
  requires requires { M::kTraits; }
inline constexpr Traits kTraitsOf<M> = M::kTraits;

namespace detail {

// The base of a mapping that keeps its values, in some other form, in the memory of Inner.
template <class InnerMapping>
struct StoredIn {
  using Inner = InnerMapping;
  static constexpr std::size_t kBlocks = Inner::kBlocks;
  static constexpr Traits kTraits = {.lanes = kTraitsOf<Inner>.lanes,
                                     .independent = kTraitsOf<Inner>.independent,
                                     .tiled = kTraitsOf<Inner>.tiled};

  HARROW_INLINE static constexpr std::size_t block_bytes(std::size_t block, std::size_t capacity) {
    return Inner::block_bytes(block, capacity);
  }
};

}  // namespace detail

// For mappings that wrap another: these reach a leaf of either kind.

template <class M, std::size_t kLeaf, class T>
HARROW_INLINE T* leaf_address(Blocks blocks, auto place) {
  const Location location = M::template locate<kLeaf>(place);
  return reinterpret_cast<T*>(blocks[location.block] + location.offset) + location.index;
}

template <class M, std::size_t kLeaf, class T>
HARROW_INLINE T load_leaf(Blocks blocks, auto place) {
  if constexpr (PlainLeaf<M, kLeaf>) {
    return *leaf_address<M, kLeaf, T>(blocks, place);
  } else {
    return M::template load<kLeaf>(blocks, place);
  }
}

template <class M, std::size_t kLeaf, class T>
HARROW_INLINE void store_leaf(Blocks blocks, auto place, T value) {
  if constexpr (PlainLeaf<M, kLeaf>) {
    *leaf_address<M, kLeaf, T>(blocks, place) = value;
  } else {
    M::template store<kLeaf>(blocks, place, value);
  }
}

// Calls mark(BitRange) for the bits that hold a value. Pictures and heat maps need a computed leaf
// to answer through its mapping's footprint().
template <class M, std::size_t kLeaf, class T>
HARROW_INLINE constexpr void leaf_footprint(auto place, auto&& mark) {
  if constexpr (PlainLeaf<M, kLeaf>) {
    const Location location = M::template locate<kLeaf>(place);
    mark(BitRange{location.block, 8 * (location.offset + location.index * sizeof(T)),
                  8 * sizeof(T)});
  } else {
    M::template footprint<kLeaf>(place, mark);
  }
}

}  // namespace harrow::layout
