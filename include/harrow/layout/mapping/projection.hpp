// Layouts that change values on their way to another layout.
#pragma once

#include <cstddef>
#include <type_traits>

#include "harrow/layout/bits.hpp"
#include "harrow/layout/mapping.hpp"

namespace harrow::layout {
namespace detail {

template <class Codec, class T>
struct EncodedType : std::type_identity<decltype(Codec::encode(std::declval<T>()))> {};
template <class T>
struct EncodedType<void, T> : std::type_identity<T> {};

template <class Choice>
struct ToEncoded {
  template <class Fields, std::size_t kLeaf>
  using Type = typename EncodedType<typename Choice::template Codec<Fields, kLeaf>,
                                    LeafType<Fields, kLeaf>>::type;
};

// Choice::Codec<Fields, leaf> has encode() and decode(), or is void for a leaf that stays as it is.
template <class Choice, class Layout>
struct Encoded {
  template <class Fields>
  class Mapping : public StoredIn<MappingOf<Layout, Retyped<Fields, ToEncoded<Choice>>>> {
    template <std::size_t kLeaf>
    using Codec = typename Choice::template Codec<Fields, kLeaf>;
    template <std::size_t kLeaf>
    using T = LeafType<Fields, kLeaf>;

    using Stored = Retyped<Fields, ToEncoded<Choice>>;
    using Inner = MappingOf<Layout, Stored>;

   public:
    template <std::size_t kLeaf>
      requires(std::is_void_v<Codec<kLeaf>> && PlainLeaf<Inner, kLeaf>)
    HARROW_INLINE static constexpr Location locate(auto place) {
      return Inner::template locate<kLeaf>(place);
    }
    template <std::size_t kLeaf>
    HARROW_INLINE static T<kLeaf> load(Blocks blocks, auto place) {
      const auto stored = load_leaf<Inner, kLeaf, LeafType<Stored, kLeaf>>(blocks, place);
      if constexpr (std::is_void_v<Codec<kLeaf>>) {
        return stored;
      } else {
        return static_cast<T<kLeaf>>(Codec<kLeaf>::decode(stored));
      }
    }
    template <std::size_t kLeaf>
    HARROW_INLINE static void store(Blocks blocks, auto place, T<kLeaf> value) {
      if constexpr (std::is_void_v<Codec<kLeaf>>) {
        store_leaf<Inner, kLeaf>(blocks, place, value);
      } else {
        store_leaf<Inner, kLeaf>(blocks, place, Codec<kLeaf>::encode(value));
      }
    }
    template <std::size_t kLeaf>
    HARROW_INLINE static constexpr void footprint(auto place, auto&& mark) {
      leaf_footprint<Inner, kLeaf, LeafType<Stored, kLeaf>>(place, mark);
    }
  };
};

template <class Selection, class UserCodec>
struct BySelection {
  template <class Fields, std::size_t kLeaf>
  static constexpr bool kSelected = Selection::template contains<Fields>(kLeaf);
  template <class Fields, std::size_t kLeaf>
  using Codec = std::conditional_t<kSelected<Fields, kLeaf>, UserCodec, void>;
};

template <class From, class To>
struct ByCast {
  HARROW_INLINE static To encode(From value) { return static_cast<To>(value); }
  HARROW_INLINE static From decode(To stored) { return static_cast<From>(stored); }

  template <class Fields, std::size_t kLeaf>
  using Codec = std::conditional_t<std::is_same_v<LeafType<Fields, kLeaf>, From>, ByCast, void>;
};

struct BySwapping {
  // Stored as an integer: a float with its bytes reversed may be a signalling NaN.
  template <class T>
  struct Swap {
    using Word = UnsignedOfSize<sizeof(T)>;
    static_assert(std::is_scalar_v<T> && sizeof(Word) == sizeof(T),
                  "Byteswap takes scalars of 1, 2, 4 or 8 bytes");

    HARROW_INLINE static Word encode(T value) { return reversed(bit_cast<Word>(value)); }
    HARROW_INLINE static T decode(Word stored) { return bit_cast<T>(reversed(stored)); }

    // Compilers turn these halvings into one instruction.
    template <std::size_t kHalf = 4 * sizeof(Word)>
    HARROW_INLINE static Word reversed(Word word) {
      constexpr auto kMask = static_cast<Word>(low_bits(64) / (low_bits(kHalf) + 2));
      word = static_cast<Word>((word >> kHalf & kMask) | (word & kMask) << kHalf);
      if constexpr (kHalf == 8) {
        return word;
      } else {
        return reversed<kHalf / 2>(word);
      }
    }
  };

  template <class Fields, std::size_t kLeaf>
  using Codec =
      std::conditional_t<Leaf<Fields, kLeaf>::kSize == 1, void, Swap<LeafType<Fields, kLeaf>>>;
};

}  // namespace detail

// Stores Codec::encode(value) for the selected fields, and loads Codec::decode(stored).
template <class Selection, class Codec, class Layout>
using Projection = detail::Encoded<detail::BySelection<Selection, Codec>, Layout>;

// Stores every leaf of type From as a To: ChangeType<double, float, SoA>.
template <class From, class To, class Layout>
using ChangeType = detail::Encoded<detail::ByCast<From, To>, Layout>;

// Stores every leaf in the other byte order.
template <class Layout>
using Byteswap = detail::Encoded<detail::BySwapping, Layout>;

}  // namespace harrow::layout
