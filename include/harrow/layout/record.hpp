// What a record is: a tree of structs and arrays whose leaves are scalars. All the elements of an
// array share one leaf and differ by an element number, so that an index known only at run time
// is address arithmetic, as it is in a struct.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

#include "harrow/layout/portability.hpp"
#include "harrow/layout/record_macro.hpp"
#include "harrow/layout/string.hpp"

// A template argument of every look-up, so that HARROW_RECORD may stand in the global namespace.
struct HarrowGlobalNamespace;

namespace harrow::layout {

// Specialise it to store another trivially copyable type, such as std::complex, as one leaf.
template <class T>
inline constexpr bool kIsScalar = std::is_scalar_v<T> || kIsString<T>;

namespace detail {

template <class T, class = ::HarrowGlobalNamespace>
struct Tag {};

// An array that device code can index: std::array's operators are host functions.
template <class T, std::size_t kSize>
struct Table {
  T items[kSize == 0 ? 1 : kSize];
};

template <class T>
using Description =
    std::remove_pointer_t<decltype(harrow_describe(Tag<T>{}, static_cast<T*>(nullptr)))>;

template <class T>
concept Described = requires { typename Description<T>; };

template <class T>
struct ArrayTraits {};
template <class T, std::size_t kSize>
struct ArrayTraits<T[kSize]> {
  using Element = T;
  static constexpr std::size_t kExtent = kSize;
};
template <class T, std::size_t kSize>
struct ArrayTraits<std::array<T, kSize>> : ArrayTraits<T[kSize]> {};

template <class T>
concept ArrayField = requires { ArrayTraits<T>::kExtent; };

template <class T>
constexpr std::size_t count_leaves() {
  if constexpr (ArrayField<T>) {
    return count_leaves<typename ArrayTraits<T>::Element>();
  } else if constexpr (Described<T>) {
    return Description<T>::Members::kLeaves;
  } else {
    static_assert(kIsScalar<T>, "this type needs HARROW_RECORD(Type, field, ...)");
    return 1;
  }
}

template <class T>
inline constexpr std::size_t kLeafCount = count_leaves<T>();

template <class T, auto kMemberPointer, std::size_t kByteOffset>
struct Member {
  using Type = T;
  static constexpr auto kPointer = kMemberPointer;
  static constexpr std::size_t kOffset = kByteOffset;
};

template <class Record, class... Each>
struct Members {
  static constexpr std::size_t kCount = sizeof...(Each);
  static constexpr auto kFirstLeaf = [] {
    Table<std::size_t, sizeof...(Each) + 1> first{{0, kLeafCount<typename Each::Type>...}};
    for (std::size_t i = 0; i < sizeof...(Each); ++i) first.items[i + 1] += first.items[i];
    return first;
  }();
  static constexpr std::size_t kLeaves = kFirstLeaf.items[sizeof...(Each)];

  template <class Visit>
  static constexpr void visit(Visit visit_member) {
    (visit_member(Each{}), ...);
  }
};

// Stands in for the description of a record that has already failed to compile.
template <class T>
struct Misspelt {
  using Members = detail::Members<T, Member<char, nullptr, 0>>;
  static constexpr const char* kNames = "";
  static void assign(auto&, const auto&);
  template <class Cursor, std::size_t>
  using Reference = T&;
};

template <class T, class Cursor, std::size_t kLeaf>
class ArrayReference;

template <class T, class Cursor, std::size_t kLeaf>
struct ReferenceType {
  using Type = typename Cursor::template Reference<T, kLeaf>;
};
template <ArrayField T, class Cursor, std::size_t kLeaf>
struct ReferenceType<T, Cursor, kLeaf> {
  using Type = ArrayReference<T, Cursor, kLeaf>;
};
template <Described T, class Cursor, std::size_t kLeaf>
struct ReferenceType<T, Cursor, kLeaf> {
  using Type = typename Description<T>::template Reference<Cursor, kLeaf>;
};

// What refers to the part of a record that has type T and begins at leaf kLeaf.
template <class T, class Cursor, std::size_t kLeaf>
using ReferenceTo = typename ReferenceType<T, Cursor, kLeaf>::Type;

template <class T, std::size_t kLeaf, class Cursor>
HARROW_INLINE ReferenceTo<T, Cursor, kLeaf> refer(const Cursor& cursor) {
  if constexpr (ArrayField<T> || Described<T>) {
    return ReferenceTo<T, Cursor, kLeaf>(cursor);
  } else {
    return cursor.template leaf<T, kLeaf>();
  }
}

template <class T, class Array>
HARROW_INLINE decltype(auto) element_of(Array& array, std::size_t index) {
  using Element = typename ArrayTraits<T>::Element;
  if constexpr (std::is_class_v<T> && std::is_same_v<std::remove_const_t<Array>, T>) {
    using Pointer = std::conditional_t<std::is_const_v<Array>, const Element*, Element*>;
    return reinterpret_cast<Pointer>(&array)[index];
  } else {
    return array[index];
  }
}

// Copies a T, leaf by leaf, where each side is a T or a reference to one.
template <class T, class To, class From>
HARROW_INLINE void assign(To&& to, const From& from) {
  if constexpr (ArrayField<T>) {
    for (std::size_t i = 0; i < ArrayTraits<T>::kExtent; ++i) {
      detail::assign<typename ArrayTraits<T>::Element>(detail::element_of<T>(to, i),
                                                       detail::element_of<T>(from, i));
    }
  } else if constexpr (Described<T>) {
    Description<T>::assign(to, from);
  } else {
    static_assert(!kIsString<T> || !std::is_const_v<std::remove_reference_t<To>>,
                  "a stored string cannot change: build the records with Vector::push_back");
    to = static_cast<T>(from);
  }
}

// Load and swap, for the reference that HARROW_RECORD declares. It has no named members, which
// could collide with the user's fields.
template <class Reference, class T>
struct WholeRecord {
  HARROW_INLINE operator T() const {
    T value;
    detail::assign<T>(value, static_cast<const Reference&>(*this));
    return value;
  }
  HARROW_INLINE friend void swap(Reference left, Reference right) noexcept {
    const T saved = left;
    left = right;
    right = saved;
  }

 private:
  friend Reference;
  WholeRecord() = default;
};

template <class T, class Cursor, std::size_t kLeaf>
class ArrayReference {
  using Element = typename ArrayTraits<T>::Element;
  static constexpr std::size_t kExtent = ArrayTraits<T>::kExtent;

 public:
  // A C array cannot be returned, so either kind of array loads as a std::array.
  using Value = std::array<Element, kExtent>;

  HARROW_INLINE explicit ArrayReference(const Cursor& cursor) : cursor_(cursor) {}
  ArrayReference(const ArrayReference&) = default;

  HARROW_INLINE static constexpr std::size_t size() { return kExtent; }
  HARROW_INLINE ReferenceTo<Element, Cursor, kLeaf> operator[](std::size_t index) const {
    return refer<Element, kLeaf>(cursor_.enter_array(kExtent, index));
  }

  HARROW_INLINE operator Value() const {
    Value value;
    detail::assign<Value>(value, *this);
    return value;
  }
  // NOLINTBEGIN(bugprone-unhandled-self-assignment): it assigns values, as a reference does.
  HARROW_INLINE const ArrayReference& operator=(const ArrayReference& from) const {
    return *this = static_cast<Value>(from);
  }
  // NOLINTEND(bugprone-unhandled-self-assignment)
  HARROW_INLINE const ArrayReference& operator=(const Value& from) const {
    detail::assign<Value>(*this, from);
    return *this;
  }
  HARROW_INLINE friend void swap(ArrayReference left, ArrayReference right) noexcept {
    const Value saved = left;
    left = right;
    right = saved;
  }

 private:
  Cursor cursor_;
};

}  // namespace detail
}  // namespace harrow::layout
