#pragma once

#include <cstddef>

#include "harrow/layout/bits.hpp"
#include "harrow/layout/mapping.hpp"

namespace harrow::layout {
namespace detail {

struct ToBytes {
  template <class Fields, std::size_t kLeaf>
  using Type = unsigned char[Leaf<Fields, kLeaf>::kSize];
};

}  // namespace detail

// Gives each byte of a leaf to the layout as a value of its own. Over SoA the bytes of like weight
// then lie together, and slowly varying numbers compress far better.
template <class Layout>
struct Bytesplit {
  template <class Fields>
  class Mapping
      : public detail::StoredIn<MappingOf<Layout, detail::Retyped<Fields, detail::ToBytes>>> {
    template <std::size_t kLeaf>
    static constexpr std::size_t kSize = Leaf<Fields, kLeaf>::kSize;
    using Inner = typename Mapping::StoredIn::Inner;

    template <std::size_t kLeaf>
    HARROW_INLINE static constexpr auto byte_of(auto place, std::size_t byte) {
      place.element = place.element * kSize<kLeaf> + byte;
      return place;
    }

   public:
    template <std::size_t kLeaf>
    HARROW_INLINE static LeafType<Fields, kLeaf> load(Blocks blocks, auto place) {
      detail::Bytes<kSize<kLeaf>> bytes;
      for (std::size_t i = 0; i < kSize<kLeaf>; ++i) {
        bytes.items[i] = load_leaf<Inner, kLeaf, unsigned char>(blocks, byte_of<kLeaf>(place, i));
      }
      return detail::bit_cast<LeafType<Fields, kLeaf>>(bytes);
    }
    template <std::size_t kLeaf>
    HARROW_INLINE static void store(Blocks blocks, auto place, LeafType<Fields, kLeaf> value) {
      const auto bytes = detail::bit_cast<detail::Bytes<kSize<kLeaf>>>(value);
      for (std::size_t i = 0; i < kSize<kLeaf>; ++i) {
        store_leaf<Inner, kLeaf>(blocks, byte_of<kLeaf>(place, i), bytes.items[i]);
      }
    }
    template <std::size_t kLeaf>
    HARROW_INLINE static constexpr void footprint(auto place, auto&& mark) {
      for (std::size_t i = 0; i < kSize<kLeaf>; ++i) {
        leaf_footprint<Inner, kLeaf, unsigned char>(byte_of<kLeaf>(place, i), mark);
      }
    }
  };
};

}  // namespace harrow::layout
