#pragma once

#include <cstddef>
#include <type_traits>

#include "harrow/layout/mapping.hpp"

namespace harrow::layout {
namespace detail {

// The leaves that are, or are not, in a selection.
template <class Fields, class Selection, bool kInside>
struct Subset {
  using Record = typename Fields::Record;

  // For each leaf of Fields, how many before it are in the subset: its number there.
  static constexpr auto kNumber = [] {
    Table<std::size_t, Fields::kCount + 1> number{};
    for (std::size_t leaf = 0; leaf != Fields::kCount; ++leaf) {
      const bool kept = Selection::template contains<Fields>(leaf) == kInside;
      number.items[leaf + 1] = number.items[leaf] + (kept ? 1 : 0);
    }
    return number;
  }();
  static constexpr std::size_t kCount = kNumber.items[Fields::kCount];
  static_assert(kCount > 0, "Split needs at least one field on each side");

  static constexpr auto kSource = [] {
    Table<std::size_t, kCount + 1> source{};
    for (std::size_t leaf = 0; leaf != Fields::kCount; ++leaf) {
      source.items[kNumber.items[leaf]] = leaf;
    }
    return source;
  }();
  static constexpr auto kSchema = [] {
    Table<LeafInfo, kCount> leaves{};
    for (std::size_t leaf = 0; leaf != kCount; ++leaf) {
      leaves.items[leaf] = Fields::kSchema.leaves.items[kSource.items[leaf]];
    }
    return lay_out(leaves);
  }();
  template <std::size_t kLeaf>
  using Type = LeafType<Fields, kSource.items[kLeaf]>;
};

}  // namespace detail

// The selected fields in one layout and the others in another, to keep cold fields out of the
// cache: Split<Select<&Particle::x, &Particle::y>, SoA, AoS>.
template <class Selection, class Selected, class Others>
struct Split {
  template <class Fields>
  class Mapping {
    using FirstFields = detail::Subset<Fields, Selection, true>;
    using SecondFields = detail::Subset<Fields, Selection, false>;
    using First = MappingOf<Selected, FirstFields>;
    using Second = MappingOf<Others, SecondFields>;

    template <std::size_t kLeaf>
    struct Side {
      static constexpr bool kFirst = Selection::template contains<Fields>(kLeaf);
      using M = std::conditional_t<kFirst, First, Second>;
      static constexpr std::size_t kNumber =
          kFirst ? FirstFields::kNumber.items[kLeaf] : SecondFields::kNumber.items[kLeaf];
      static constexpr std::size_t kBlock = kFirst ? 0 : First::kBlocks;
    };

   public:
    static constexpr std::size_t kBlocks = First::kBlocks + Second::kBlocks;
    static constexpr Traits kTraits = {
        .lanes = detail::common_lanes(kTraitsOf<First>.lanes, kTraitsOf<Second>.lanes),
        .independent = kTraitsOf<First>.independent && kTraitsOf<Second>.independent,
        .adjacent = kTraitsOf<First>.adjacent && kTraitsOf<Second>.adjacent &&
                    kTraitsOf<First>.lanes == kTraitsOf<Second>.lanes};

    HARROW_INLINE static constexpr std::size_t block_bytes(std::size_t block,
                                                           std::size_t capacity) {
      constexpr std::size_t kBoundary = First::kBlocks;
      return block + 1 <= kBoundary ? First::block_bytes(block, capacity)
                                    : Second::block_bytes(block - kBoundary, capacity);
    }
    template <std::size_t kLeaf, class S = Side<kLeaf>>
      requires PlainLeaf<typename S::M, S::kNumber>
    HARROW_INLINE static constexpr Location locate(auto place) {
      const Location location = S::M::template locate<S::kNumber>(place);
      return {S::kBlock + location.block, location.offset, location.index};
    }
    template <std::size_t kLeaf, class S = Side<kLeaf>>
    HARROW_INLINE static LeafType<Fields, kLeaf> load(Blocks blocks, auto place) {
      return S::M::template load<S::kNumber>(blocks + S::kBlock, place);
    }
    template <std::size_t kLeaf, class S = Side<kLeaf>>
    HARROW_INLINE static void store(Blocks blocks, auto place, LeafType<Fields, kLeaf> value) {
      S::M::template store<S::kNumber>(blocks + S::kBlock, place, value);
    }
    template <std::size_t kLeaf, class S = Side<kLeaf>>
    HARROW_INLINE static constexpr void footprint(auto place, auto&& mark) {
      S::M::template footprint<S::kNumber>(place, [&](BitRange range) {
        mark(BitRange{S::kBlock + range.block, range.first, range.count});
      });
    }
  };
};

}  // namespace harrow::layout
