#pragma once

#include <array>
#include <cstddef>
#include <type_traits>

#include "harrow/layout/view.hpp"

namespace harrow::layout {
namespace detail {

// The layout of a member whose leaves begin at kWholeLeaf in the mapping Whole.
template <class Whole, std::size_t kWholeLeaf>
struct PartOf {
  template <class Fields>
  struct Mapping : StoredIn<Whole> {
    static constexpr Traits kTraits = {.lanes = kTraitsOf<Whole>.lanes,
                                       .independent = kTraitsOf<Whole>.independent,
                                       .adjacent = kTraitsOf<Whole>.adjacent};

    template <std::size_t kLeaf>
      requires PlainLeaf<Whole, kWholeLeaf + kLeaf>
    HARROW_INLINE static constexpr Location locate(auto place) {
      return Whole::template locate<kWholeLeaf + kLeaf>(place);
    }
    template <std::size_t kLeaf>
    HARROW_INLINE static LeafType<Fields, kLeaf> load(Blocks blocks, auto place) {
      return Whole::template load<kWholeLeaf + kLeaf>(blocks, place);
    }
    template <std::size_t kLeaf>
    HARROW_INLINE static void store(Blocks blocks, auto place, LeafType<Fields, kLeaf> value) {
      Whole::template store<kWholeLeaf + kLeaf>(blocks, place, value);
    }
  };
};

template <class Pointer>
struct MemberOf;
template <class T, class Owner>
struct MemberOf<T Owner::*> {
  using Record = Owner;
  using Type = T;
};

// C arrays are not values, so a view of them is a view of std::array.
template <class T>
using AsValue = std::conditional_t<std::is_array_v<T>,
                                   std::array<std::remove_extent_t<T>, std::extent_v<T>>, T>;

}  // namespace detail

// A view of one member of each record, in place: field<&Particle::mass>(particles.view()).
template <auto kMember, class Record, class Layout, class Shape, class Access>
HARROW_INLINE auto field(View<Record, Layout, Shape, Access> records) {
  using Whole = decltype(records);
  using Member = detail::MemberOf<decltype(kMember)>;
  using T = detail::AsValue<typename Member::Type>;
  static_assert(std::is_same_v<typename Member::Record, typename Whole::value_type>,
                "field() takes a member of the view's record");
  static_assert(!FieldsOf<T>::kHasStrings, "field() does not take strings");
  using Part = detail::PartOf<typename Whole::Mapping,
                              detail::kFirstLeafOf<typename Whole::value_type, kMember>>;
  return View<std::conditional_t<Whole::kReadOnly, const T, T>, Part, Shape, Access>(
      records.blocks(), records.shape());
}

}  // namespace harrow::layout
