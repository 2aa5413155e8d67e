// From a place in a mapping to the reference that the user gets.
#pragma once

#include <cstddef>
#include <type_traits>

#include "harrow/layout/mapping.hpp"

namespace harrow::layout {

// An access policy says what a plain leaf's reference is: here an ordinary one.
struct DirectAccess {
  static constexpr bool kAllowsProxies = true;
  template <class T>
  using Reference = T&;
};

namespace detail {

// Stands for a computed leaf of type T, which is const in a read-only view. Every operation goes
// to memory at once, so no update can be lost.
template <class T, class Cursor, std::size_t kLeaf>
class Proxy {
  using Value = std::remove_const_t<T>;
  using M = typename Cursor::Mapping;

 public:
  HARROW_INLINE explicit Proxy(const Cursor& cursor) : cursor_(cursor) {}
  Proxy(const Proxy&) = default;

  HARROW_INLINE operator Value() const {
    return M::template load<kLeaf>(cursor_.blocks.items, cursor_.place);
  }
  HARROW_INLINE const Proxy& operator=(Value value) const
    requires(!std::is_const_v<T>)
  {
    M::template store<kLeaf>(cursor_.blocks.items, cursor_.place, value);
    return *this;
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it assigns values, as a reference does.
  HARROW_INLINE const Proxy& operator=(const Proxy& other) const {
    static_assert(!std::is_const_v<T>, "this view is read-only");
    return operator=(static_cast<Value>(other));
  }

#define HARROW_COMPOUND(op)                                           \
  HARROW_INLINE const Proxy& operator op(const auto& operand) const { \
    Value value = *this;                                              \
    value op operand;                                                 \
    return *this = value;                                             \
  }
  HARROW_COMPOUND(+=)
  HARROW_COMPOUND(-=)
  HARROW_COMPOUND(*=)
  HARROW_COMPOUND(/=)
  HARROW_COMPOUND(%=)
  HARROW_COMPOUND(&=)
  HARROW_COMPOUND(|=)
  HARROW_COMPOUND(^=)
  HARROW_COMPOUND(<<=)
  HARROW_COMPOUND(>>=)
#undef HARROW_COMPOUND

  HARROW_INLINE const Proxy& operator++() const { return *this += 1; }
  HARROW_INLINE const Proxy& operator--() const { return *this -= 1; }
  HARROW_INLINE Value operator++(int) const {
    const Value before = *this;
    *this = static_cast<Value>(before + 1);
    return before;
  }
  HARROW_INLINE Value operator--(int) const {
    const Value before = *this;
    *this = static_cast<Value>(before - 1);
    return before;
  }
  HARROW_INLINE friend void swap(Proxy left, Proxy right) noexcept {
    const Value saved = left;
    left = right;
    right = saved;
  }

 private:
  Cursor cursor_;
};

// One record of a view. It holds the block pointers by value, so that a proxy outlives the view
// or iterator that it came from.
template <class M, class Access, bool kReadOnly, std::size_t kStep>
struct Cursor {
  using Mapping = M;

  Table<std::byte*, M::kBlocks> blocks;
  Place<kStep> place;

  template <class T>
  using Qualified = std::conditional_t<kReadOnly, const T, T>;
  template <class T, std::size_t kLeaf>
  using Reference = std::conditional_t<
      PlainLeaf<M, kLeaf>, typename Access::template Reference<Qualified<T>>,
      std::conditional_t<kIsString<T>, const T, Proxy<Qualified<T>, Cursor, kLeaf>>>;

  template <class T, std::size_t kLeaf>
  HARROW_INLINE Reference<T, kLeaf> leaf() const {
    if constexpr (PlainLeaf<M, kLeaf>) {
      return static_cast<Reference<T, kLeaf>>(
          *leaf_address<M, kLeaf, Qualified<T>>(blocks.items, place));
    } else if constexpr (kIsString<T>) {
      return M::template load<kLeaf>(blocks.items, place);
    } else {
      static_assert(Access::kAllowsProxies, "atomic access needs a plain layout, such as SoA");
      return Reference<T, kLeaf>(*this);
    }
  }

  HARROW_INLINE Cursor enter_array(std::size_t extent, std::size_t index) const {
    Cursor inner = *this;
    inner.place.element = place.element * extent + index;
    return inner;
  }
};

}  // namespace detail
}  // namespace harrow::layout
