// A record as mappings see it: a flat list of leaves, with their types, sizes and offsets.
// Mappings that wrap others derive new lists from it, with fewer leaves or other types.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "harrow/layout/record.hpp"

namespace harrow::layout {
namespace detail {

HARROW_INLINE constexpr std::size_t round_up(std::size_t value, std::size_t step) {
  return (value + step - 1) / step * step;
}

inline constexpr std::size_t kMaxArrayDepth = 4;

// One of the arrays around a leaf.
struct ArrayLevel {
  std::size_t extent, stride, packed_stride;
};

struct LeafInfo {
  std::size_t size, alignment;
  std::size_t elements = 1;
  std::size_t origin = 0;        // its number in the user's record
  std::size_t bytes_before = 0;  // what the earlier leaves take, without padding
  std::size_t offset = 0, packed_offset = 0;
  std::size_t depth = 0;
  ArrayLevel levels[kMaxArrayDepth] = {};  // innermost first
};

template <std::size_t kCount>
struct Schema {
  Table<LeafInfo, kCount> leaves{};
  std::size_t bytes = 0, packed_bytes = 0, alignment = 1;
};

template <class... Types>
struct TypeList {};
template <class... Left, class... Right>
TypeList<Left..., Right...> operator+(TypeList<Left...>, TypeList<Right...>);

template <std::size_t kIndex, class T>
struct Numbered {};
template <class Indices, class List>
struct NumberedTypes;
template <std::size_t... kIndex, class... Types>
struct NumberedTypes<std::index_sequence<kIndex...>, TypeList<Types...>>
    : Numbered<kIndex, Types>... {};
template <std::size_t kIndex, class T>
std::type_identity<T> type_at(const Numbered<kIndex, T>*);

// Flatten<T> lists T's leaf types, and add() writes their facts and returns T's packed size.
template <class T>
struct Flatten {
  using Types = TypeList<T>;
  static constexpr std::size_t add(LeafInfo* leaves, std::size_t offset, std::size_t packed) {
    *leaves = {
        .size = sizeof(T), .alignment = alignof(T), .offset = offset, .packed_offset = packed};
    return sizeof(T);
  }
};

template <ArrayField T>
struct Flatten<T> {
  using Element = typename ArrayTraits<T>::Element;
  using Types = typename Flatten<Element>::Types;
  static constexpr std::size_t add(LeafInfo* leaves, std::size_t offset, std::size_t packed) {
    constexpr std::size_t kExtent = ArrayTraits<T>::kExtent;
    const std::size_t packed_stride = Flatten<Element>::add(leaves, offset, packed);
    for (LeafInfo* leaf = leaves; leaf != leaves + kLeafCount<T>; ++leaf) {
      if (leaf->depth == kMaxArrayDepth) throw "arrays nest at most four deep in a record";
      leaf->levels[leaf->depth++] = {kExtent, sizeof(Element), packed_stride};
      leaf->elements *= kExtent;
    }
    return kExtent * packed_stride;
  }
};

template <class Record, class... Each>
struct Flatten<Members<Record, Each...>> {
  using Types = decltype((TypeList<>{} + ... + typename Flatten<typename Each::Type>::Types{}));
  static constexpr std::size_t add(LeafInfo* leaves, std::size_t offset, std::size_t packed) {
    std::size_t bytes = 0;
    ((bytes += Flatten<typename Each::Type>::add(leaves, offset + Each::kOffset, packed + bytes),
      leaves += kLeafCount<typename Each::Type>),
     ...);
    return bytes;
  }
};

template <Described T>
struct Flatten<T> : Flatten<typename Description<T>::Members> {};

template <class... Types>
constexpr bool any_string(TypeList<Types...>) {
  return (kIsString<Types> || ...);
}

// Places leaves as a struct of plain arrays would.
template <std::size_t kCount>
constexpr Schema<kCount> lay_out(Table<LeafInfo, kCount> leaves) {
  Schema<kCount> schema{leaves};
  for (std::size_t i = 0; i != kCount; ++i) {
    LeafInfo& leaf = schema.leaves.items[i];
    leaf.offset = round_up(schema.bytes, leaf.alignment);
    leaf.packed_offset = leaf.bytes_before = schema.packed_bytes;
    leaf.depth = 1;
    leaf.levels[0] = {leaf.elements, leaf.size, leaf.size};
    schema.bytes = leaf.offset + leaf.elements * leaf.size;
    schema.packed_bytes += leaf.elements * leaf.size;
    if (leaf.alignment > schema.alignment) schema.alignment = leaf.alignment;
  }
  schema.bytes = round_up(schema.bytes, schema.alignment);
  return schema;
}

}  // namespace detail

// The leaves of the user's record, at the offsets that they have in the struct.
template <class T>
struct FieldsOf {
  using Record = T;
  static constexpr std::size_t kCount = detail::kLeafCount<T>;
  static constexpr bool kHasStrings = detail::any_string(typename detail::Flatten<T>::Types{});
  static constexpr auto kSchema = [] {
    detail::Schema<kCount> schema{.bytes = sizeof(T), .alignment = alignof(T)};
    detail::Flatten<T>::add(schema.leaves.items, 0, 0);
    for (std::size_t i = 0; i < kCount; ++i) {
      detail::LeafInfo& leaf = schema.leaves.items[i];
      leaf.origin = i;
      leaf.bytes_before = schema.packed_bytes;
      schema.packed_bytes += leaf.elements * leaf.size;
    }
    return schema;
  }();

  using Types =
      detail::NumberedTypes<std::make_index_sequence<kCount>, typename detail::Flatten<T>::Types>;
  template <std::size_t kLeaf>
  using Type = typename decltype(detail::type_at<kLeaf>(static_cast<Types*>(nullptr)))::type;
};

// The size of one record of these fields, with and without padding.
template <class Fields>
inline constexpr std::size_t kRecordBytes = Fields::kSchema.bytes;
template <class Fields>
inline constexpr std::size_t kPackedBytes = Fields::kSchema.packed_bytes;

template <class Fields, std::size_t kLeaf>
using LeafType = typename Fields::template Type<kLeaf>;

// The facts about one leaf.
template <class Fields, std::size_t kLeaf>
struct Leaf {
  static constexpr std::size_t kSize = Fields::kSchema.leaves.items[kLeaf].size;
  static constexpr std::size_t kElements = Fields::kSchema.leaves.items[kLeaf].elements;
  static constexpr std::size_t kBytesBefore = Fields::kSchema.leaves.items[kLeaf].bytes_before;

  // Where an element lies in a struct, with or without padding.
  template <bool kPacked = false, std::size_t kLevel = 0>
  HARROW_INLINE static constexpr std::size_t offset(std::size_t element) {
    constexpr detail::LeafInfo kInfo = Fields::kSchema.leaves.items[kLeaf];
    if constexpr (kLevel == kInfo.depth) {
      constexpr std::size_t kOffset = kPacked ? kInfo.packed_offset : kInfo.offset;
      return kOffset;
    } else {
      constexpr std::size_t kExtent = kInfo.levels[kLevel].extent;
      constexpr std::size_t kStride =
          kPacked ? kInfo.levels[kLevel].packed_stride : kInfo.levels[kLevel].stride;
      const std::size_t index = kLevel + 1 == kInfo.depth ? element : element % kExtent;
      return index * kStride + offset<kPacked, kLevel + 1>(element / kExtent);
    }
  }
};

namespace detail {

template <class Visit, std::size_t... kIndex>
constexpr void visit_indices(Visit& visit, std::index_sequence<kIndex...>) {
  (visit(std::integral_constant<std::size_t, kIndex>{}), ...);
}

// Calls visit(leaf) with each leaf's number as a compile-time constant.
template <class Fields, class Visit>
constexpr void for_each_leaf(Visit visit) {
  detail::visit_indices(visit, std::make_index_sequence<Fields::kCount>{});
}

// Calls visit(leaf, element) for each column of a record.
template <class Fields, class Visit>
constexpr void for_each_column(Visit visit) {
  for_each_leaf<Fields>([&](auto leaf) {
    for (std::size_t element = 0; element < Leaf<Fields, decltype(leaf)::value>::kElements;
         ++element) {
      visit(leaf, element);
    }
  });
}

// The same leaves under other types. Change::Type<Fields, leaf> is a scalar or a C array of one.
template <class Fields, class Change>
struct Retyped {
  using Record = typename Fields::Record;
  static constexpr std::size_t kCount = Fields::kCount;
  template <std::size_t kLeaf>
  using Type = std::remove_extent_t<typename Change::template Type<Fields, kLeaf>>;

  static constexpr auto kSchema = []<std::size_t... kLeaf>(std::index_sequence<kLeaf...>) {
    auto leaves = Fields::kSchema.leaves;
    bool same_shape = true;
    [[maybe_unused]] const auto change = [&](LeafInfo& leaf, std::size_t bytes, std::size_t size,
                                             std::size_t alignment) {
      same_shape = same_shape && bytes == size && size == leaf.size && alignment <= leaf.alignment;
      leaf.elements *= bytes / size;
      leaf.size = size;
      leaf.alignment = alignment;
    };
    (change(leaves.items[kLeaf], sizeof(typename Change::template Type<Fields, kLeaf>),
            sizeof(Type<kLeaf>), alignof(Type<kLeaf>)),
     ...);
    // Where nothing moves, AoS stays the user's struct, as a file of byte-swapped records needs.
    return same_shape ? Fields::kSchema : lay_out(leaves);
  }(std::make_index_sequence<kCount>{});
};

template <auto kLeft, auto kRight>
inline constexpr bool kSameMember = false;
template <auto kMember>
inline constexpr bool kSameMember<kMember, kMember> = true;

// Marks the leaves of T that lie within one of the members.
template <class T, auto... kMembers>
constexpr void mark_members(bool* marks) {
  if constexpr (ArrayField<T>) {
    mark_members<typename ArrayTraits<T>::Element, kMembers...>(marks);
  } else if constexpr (Described<T>) {
    Description<T>::Members::visit([&]<class Each>(Each) {
      constexpr std::size_t kLeaves = kLeafCount<typename Each::Type>;
      if constexpr ((kSameMember<Each::kPointer, kMembers> || ...)) {
        for (std::size_t i = 0; i < kLeaves; ++i) marks[i] = true;
      } else {
        mark_members<typename Each::Type, kMembers...>(marks);
      }
      marks += kLeaves;
    });
  }
}

template <class Record, auto... kMembers>
inline constexpr auto kMarks = [] {
  Table<bool, kLeafCount<Record>> marks{};
  mark_members<Record, kMembers...>(marks.items);
  return marks;
}();

template <class Record, auto kMember>
inline constexpr std::size_t kFirstLeafOf = [] {
  std::size_t leaf = 0;
  while (leaf < kLeafCount<Record> && !kMarks<Record, kMember>.items[leaf]) ++leaf;
  return leaf;
}();

}  // namespace detail

// Some fields of a record: Select<&Particle::x, &Particle::y>. A member of a nested struct
// selects it wherever that struct occurs.
template <auto... kMembers>
struct Select {
  template <class Fields>
  static constexpr bool contains(std::size_t leaf) {
    using Record = typename Fields::Record;
    static_assert(((detail::kFirstLeafOf<Record, kMembers> < detail::kLeafCount<Record>) && ...),
                  "Select names a member that is not in this record");
    return detail::kMarks<Record, kMembers...>.items[Fields::kSchema.leaves.items[leaf].origin];
  }
};

}  // namespace harrow::layout
