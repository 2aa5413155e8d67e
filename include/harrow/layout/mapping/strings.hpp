// Strings as Arrow stores them. The chosen layout keeps, in each string's place, the offset at
// which its text begins, and has one record more than the view, so that the next record's offset
// is where the text ends. The text of each string field follows in a block of its own. Under SoA
// these two blocks are exactly the two buffers of an Arrow string column.
#pragma once

#include <cstddef>
#include <type_traits>

#include "harrow/layout/mapping.hpp"

namespace harrow::layout::detail {

struct StringsToOffsets {
  template <class T>
  struct Stored : std::type_identity<T> {};
  template <class Offset>
  struct Stored<BasicString<Offset>> : std::type_identity<Offset> {};

  template <class Fields, std::size_t kLeaf>
  using Type = typename Stored<LeafType<Fields, kLeaf>>::type;
};

template <class Layout>
struct WithStrings {
  template <class Fields>
  struct Mapping {
    using Inner = MappingOf<Layout, Retyped<Fields, StringsToOffsets>>;
    template <std::size_t kLeaf>
    using T = LeafType<Fields, kLeaf>;

    // The block with a string leaf's text.
    static constexpr auto kTextBlock = [] {
      Table<std::size_t, Fields::kCount + 1> block{{Inner::kBlocks}};
      for_each_leaf<Fields>([&](auto leaf) {
        block.items[leaf + 1] = block.items[leaf] + (kIsString<T<decltype(leaf)::value>> ? 1 : 0);
      });
      return block;
    }();
    static constexpr std::size_t kFirstTextBlock = Inner::kBlocks;
    static constexpr std::size_t kBlocks = kTextBlock.items[Fields::kCount];
    static constexpr Traits kTraits = {.lanes = kTraitsOf<Inner>.lanes,
                                       .independent = kTraitsOf<Inner>.independent};

    // The size of the text does not follow from the capacity: its owner keeps track of it.
    HARROW_INLINE static constexpr std::size_t block_bytes(std::size_t block,
                                                           std::size_t capacity) {
      return block < Inner::kBlocks ? Inner::block_bytes(block, capacity + 1) : 0;
    }
    template <std::size_t kLeaf>
      requires(PlainLeaf<Inner, kLeaf> && !kIsString<T<kLeaf>>)
    HARROW_INLINE static constexpr Location locate(auto place) {
      return Inner::template locate<kLeaf>(widened(place));
    }
    template <std::size_t kLeaf>
    HARROW_INLINE static T<kLeaf> load(Blocks blocks, auto place) {
      if constexpr (kIsString<T<kLeaf>>) {
        constexpr std::size_t kText = kTextBlock.items[kLeaf];
        const auto begin = text_offset<kLeaf>(blocks, place.index(), place.capacity);
        const auto end = text_offset<kLeaf>(blocks, place.index() + 1, place.capacity);
        return {reinterpret_cast<const char*>(blocks[kText]) + begin,
                static_cast<std::size_t>(end - begin)};
      } else {
        return Inner::template load<kLeaf>(blocks, widened(place));
      }
    }
    template <std::size_t kLeaf>
    HARROW_INLINE static void store(Blocks blocks, auto place, T<kLeaf> value) {
      store_leaf<Inner, kLeaf>(blocks, widened(place), value);
    }
    template <std::size_t kLeaf>
    HARROW_INLINE static constexpr void footprint(auto place, auto&& mark) {
      leaf_footprint<Inner, kLeaf, StringsToOffsets::Type<Fields, kLeaf>>(widened(place), mark);
    }

    template <std::size_t kLeaf>
    HARROW_INLINE static auto& text_offset(Blocks blocks, std::size_t index, std::size_t capacity) {
      static_assert(Leaf<Fields, kLeaf>::kElements == 1, "a string cannot stand in an array field");
      static_assert(PlainLeaf<Inner, kLeaf>, "a string field needs a plain layout, such as SoA");
      constexpr Location kFirst = Inner::template locate<kLeaf>(Place<>{0, 0, 0, 2});
      constexpr Location kSecond = Inner::template locate<kLeaf>(Place<>{1, 0, 0, 2});
      static_assert(kFirst.offset != kSecond.offset || kFirst.index != kSecond.index,
                    "records cannot share a string field");
      return *leaf_address<Inner, kLeaf, typename T<kLeaf>::Offset>(
          blocks, Place<>{index, 0, 0, capacity + 1});
    }

   private:
    HARROW_INLINE static constexpr auto widened(auto place) {
      ++place.capacity;
      return place;
    }
  };
};

}  // namespace harrow::layout::detail
