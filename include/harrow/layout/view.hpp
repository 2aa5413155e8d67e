#pragma once

#include <cassert>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <stdexcept>
#include <type_traits>

#include "harrow/layout/cursor.hpp"
#include "harrow/layout/iterator.hpp"
#include "harrow/layout/mapping/aos.hpp"
#include "harrow/layout/mapping/aosoa.hpp"
#include "harrow/layout/mapping/soa.hpp"
#include "harrow/layout/mapping/strings.hpp"
#include "harrow/layout/shape.hpp"

namespace harrow::layout {
namespace detail {

// Device code cannot throw: there a failed check stops the kernel.
template <class Error>
HARROW_INLINE void require(bool condition, [[maybe_unused]] const char* message) {
#ifdef __CUDA_ARCH__
  if (!condition) __trap();
#else
  if (!condition) throw Error(message);
#endif
}

}  // namespace detail

// Records in memory that something else owns. Like std::span it is trivially copyable, is passed
// by value, and is read-only when Record is const.
template <class Record, class Layout, class Shape = Line, class Access = DirectAccess>
class View {
 public:
  using value_type = std::remove_const_t<Record>;
  using Fields = FieldsOf<value_type>;
  static_assert(LayoutFor<Layout, Fields>, "this is not a layout: see the LayoutFor concept");
  using Mapping =
      MappingOf<std::conditional_t<Fields::kHasStrings, detail::WithStrings<Layout>, Layout>,
                Fields>;
  using AccessPolicy = Access;
  using BlockTable = detail::Table<std::byte*, Mapping::kBlocks>;
  static constexpr std::size_t kRank = Shape::kRank;
  static constexpr bool kReadOnly = std::is_const_v<Record>;

  template <std::size_t kStep>
  using Cursor = detail::Cursor<Mapping, Access, kReadOnly, kStep>;
  using reference = detail::ReferenceTo<value_type, Cursor<1>, 0>;
  using iterator = Iterator<View>;

  View() = default;
  HARROW_INLINE View(const BlockTable& blocks, Shape shape) : blocks_(blocks), shape_(shape) {}
  template <std::same_as<value_type> Writable>
    requires kReadOnly
  HARROW_INLINE View(const View<Writable, Layout, Shape, Access>& writable)
      : View(writable.blocks(), writable.shape()) {}

  HARROW_INLINE std::size_t size() const { return detail::product(extents()); }
  HARROW_INLINE bool empty() const { return size() == 0; }
  HARROW_INLINE Index<kRank> extents() const { return shape_.extents(); }
  HARROW_INLINE std::size_t extent(std::size_t axis) const { return extents()[axis]; }
  HARROW_INLINE const Shape& shape() const { return shape_; }

  HARROW_INLINE reference operator[](Index<kRank> index) const {
    assert(contains(index));
    return at_slot<1>(shape_.slot(index), 0);
  }
  HARROW_INLINE reference operator[](std::size_t index) const
    requires(kRank == 1)
  {
    return (*this)[Index<1>{{index}}];
  }
  template <std::integral... Indices>
    requires(sizeof...(Indices) == kRank)
  HARROW_INLINE reference operator()(Indices... indices) const {
    return (*this)[Index<kRank>{{static_cast<std::size_t>(indices)...}}];
  }
  // As operator(), but an index outside the view throws std::out_of_range.
  template <std::integral... Indices>
    requires(sizeof...(Indices) == kRank)
  HARROW_INLINE reference at(Indices... indices) const {
    const Index<kRank> index{{static_cast<std::size_t>(indices)...}};
    detail::require<std::out_of_range>(contains(index), "the index lies outside the view");
    return (*this)[index];
  }
  // The record at a position of the row-major walk.
  HARROW_INLINE reference nth(std::size_t position) const {
    return (*this)[detail::index_at(extents(), position)];
  }

  HARROW_INLINE iterator begin() const { return {*this, 0}; }
  HARROW_INLINE iterator end() const { return {*this, static_cast<std::ptrdiff_t>(size())}; }

  // The box of the given extents that begins at origin; it must lie within this view.
  HARROW_INLINE auto subview(Index<kRank> origin, Index<kRank> box) const {
    for (std::size_t axis = 0; axis < kRank; ++axis) {
      detail::require<std::out_of_range>(
          origin[axis] <= extent(axis) && box[axis] <= extent(axis) - origin[axis],
          "the subview reaches outside the view");
    }
    using Part = detail::WindowOf<Shape>;
    return View<Record, Layout, Part, Access>(blocks_, Part(shape_, origin, box));
  }
  HARROW_INLINE auto subview(std::size_t first, std::size_t count) const
    requires(kRank == 1)
  {
    return subview(Index<1>{{first}}, Index<1>{{count}});
  }

  HARROW_INLINE View<const Record, Layout, Shape, Access> as_const() const { return *this; }
  // Containers have view() too, so an algorithm takes either.
  HARROW_INLINE View view() const { return *this; }

  HARROW_INLINE const BlockTable& blocks() const { return blocks_; }
  HARROW_INLINE auto* block(std::size_t number) const {
    using Byte = std::conditional_t<kReadOnly, const std::byte, std::byte>;
    return static_cast<Byte*>(blocks_.items[number]);
  }
  HARROW_INLINE std::size_t block_bytes(std::size_t number) const {
    return Mapping::block_bytes(number, shape_.capacity());
  }

  // For loops: the record in slot group * kStep + lane, where lane < kStep.
  template <std::size_t kStep>
  HARROW_INLINE detail::ReferenceTo<value_type, Cursor<kStep>, 0> at_slot(std::size_t group,
                                                                          std::size_t lane) const {
    return detail::refer<value_type, 0>(
        Cursor<kStep>{blocks_, {group, lane, 0, shape_.capacity()}});
  }

 private:
  HARROW_INLINE bool contains(Index<kRank> index) const {
    for (std::size_t axis = 0; axis < kRank; ++axis) {
      if (index[axis] >= extent(axis)) return false;
    }
    return true;
  }

  BlockTable blocks_{};
  [[no_unique_address]] Shape shape_;
};

// The bytes that a block must have to hold a count of records, or Extents.
template <class Record, class Layout, class Order = RowMajor>
HARROW_INLINE constexpr std::size_t block_bytes(auto extents, std::size_t block = 0) {
  return View<Record, Layout>::Mapping::block_bytes(block,
                                                    detail::shape_of<Order>(extents).capacity());
}

// A view of the caller's memory: a count or Extents, then a pointer for each block. Each block
// must be aligned for what it holds and have block_bytes() bytes.
template <class Record, class Layout, class Order = RowMajor, class... Memory>
HARROW_INLINE auto view_of(auto extents, Memory*... blocks) {
  const auto shape = detail::shape_of<Order>(extents);
  using Result = View<Record, Layout, std::remove_const_t<decltype(shape)>>;
  static_assert(sizeof...(blocks) == Result::Mapping::kBlocks,
                "view_of needs one pointer for each block of the layout");
  static_assert(Result::kReadOnly || !(std::is_const_v<Memory> || ...),
                "a view of const memory needs a const record type");
  return Result({{static_cast<std::byte*>(const_cast<void*>(static_cast<const void*>(blocks)))...}},
                shape);
}

// A std::vector, std::array or std::span of records, as an AoS view.
template <class Range>
  requires requires(Range& range) { range.data() + range.size(); }
auto view_of(Range& records) {
  return view_of<std::remove_pointer_t<decltype(records.data())>, AoS>(records.size(),
                                                                       records.data());
}

}  // namespace harrow::layout

template <class Record, class Layout, class Shape, class Access>
inline constexpr bool
    std::ranges::enable_borrowed_range<harrow::layout::View<Record, Layout, Shape, Access>> = true;
template <class Record, class Layout, class Shape, class Access>
inline constexpr bool
    std::ranges::enable_view<harrow::layout::View<Record, Layout, Shape, Access>> = true;
