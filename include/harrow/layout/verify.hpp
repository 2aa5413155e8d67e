// Checking a layout while compiling.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "harrow/layout/view.hpp"

namespace harrow::layout {

enum class Flaw : std::uint8_t { kNone, kOverlap, kOutOfBounds, kMisaligned };

// Marks every bit of every value of so many records, and says what first went wrong. A computed
// leaf needs its mapping's footprint() for this.
template <class Record, class Layout>
constexpr Flaw find_flaw(std::size_t capacity) {
  using M = typename View<Record, Layout>::Mapping;
  using Fields = FieldsOf<Record>;
  static_assert(!Fields::kHasStrings, "neighbouring strings share an offset by design");
  std::vector<std::vector<std::uint64_t>> used(M::kBlocks);
  // Word by word, as clang cannot evaluate the `resize` of libstdc++ 12.
  for (std::size_t block = 0; block != M::kBlocks; ++block) {
    while (8 * used[block].size() < M::block_bytes(block, capacity)) used[block].push_back(0);
  }
  Flaw flaw = Flaw::kNone;
  const auto mark = [&](BitRange bits, std::size_t alignment) {
    const std::size_t size =
        bits.block + 1 <= M::kBlocks ? 8 * M::block_bytes(bits.block, capacity) : 0;
    if (bits.first >= size || bits.count > size - bits.first) return Flaw::kOutOfBounds;
    if (bits.first % alignment != 0) return Flaw::kMisaligned;
    for (std::size_t at = bits.first, end = at + bits.count; at < end;) {
      const std::size_t count = std::min(end - at, 64 - at % 64);
      const std::uint64_t mask = ~std::uint64_t{0} >> (64 - count) << at % 64;
      std::uint64_t& word = used[bits.block][at / 64];
      if ((word & mask) != 0) return Flaw::kOverlap;
      word |= mask;
      at += count;
    }
    return Flaw::kNone;
  };
  detail::for_each_column<Fields>([&](auto leaf, std::size_t element) {
    constexpr std::size_t kLeaf = decltype(leaf)::value;
    using T = LeafType<Fields, kLeaf>;
    for (std::size_t slot = 0; slot < capacity; ++slot) {
      leaf_footprint<M, kLeaf, T>(Place<>{slot, 0, element, capacity}, [&](BitRange bits) {
        if (flaw == Flaw::kNone) flaw = mark(bits, PlainLeaf<M, kLeaf> ? 8 * alignof(T) : 1);
      });
    }
  });
  return flaw;
}

namespace detail {

// A constant of its own for each capacity, as compilers limit the steps of each.
template <class Record, class Layout, std::size_t kCapacity>
inline constexpr bool kIsSoundFor = find_flaw<Record, Layout>(kCapacity) == Flaw::kNone;

template <class Record, class Layout>
inline constexpr std::size_t kLanesOf = kTraitsOf<typename View<Record, Layout>::Mapping>.lanes;

}  // namespace detail

// Whether no two values share a bit, and each is aligned and within its block. It is proved for the
// capacities named: by default for a few small ones, and one past two of the layout's tiles.
template <class Record, class Layout, std::size_t... kCapacities>
inline constexpr bool kNeverOverlaps =
    std::conjunction_v<std::bool_constant<detail::kIsSoundFor<Record, Layout, kCapacities>>...>;
template <class Record, class Layout>
inline constexpr bool kNeverOverlaps<Record, Layout> =
    kNeverOverlaps<Record, Layout, 1, 2, 3, 7, 8, 16, 17, 33,
                   2 * detail::kLanesOf<Record, Layout> + 1>;

}  // namespace harrow::layout
