// A shape turns indices into a slot, the record's number in the mapping. The two are independent:
// any order of indices goes with any layout of fields.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "harrow/layout/fields.hpp"

namespace harrow::layout {

inline constexpr std::size_t kDynamic = SIZE_MAX;

template <std::size_t kRank>
struct Index {
  std::size_t values[kRank];

  HARROW_INLINE constexpr std::size_t& operator[](std::size_t axis) { return values[axis]; }
  HARROW_INLINE constexpr std::size_t operator[](std::size_t axis) const { return values[axis]; }
  friend constexpr bool operator==(const Index&, const Index&) = default;
};

// Extents<kDynamic, 3>(rows) fixes the second extent at compile time; Extents(rows, 3) fixes none.
template <std::size_t... kExtents>
class Extents {
  static constexpr std::size_t kDynamicRank = ((kExtents == kDynamic ? 1 : 0) + ... + 0);
  struct Nothing {};

 public:
  static constexpr std::size_t kRank = sizeof...(kExtents);

  Extents() = default;
  template <std::integral... Sizes>
    requires(sizeof...(Sizes) == kDynamicRank && kDynamicRank > 0)
  HARROW_INLINE constexpr explicit Extents(Sizes... sizes)
      : dynamic_{{static_cast<std::size_t>(sizes)...}} {}

  HARROW_INLINE constexpr Index<kRank> all() const {
    if constexpr (kDynamicRank == 0) {
      return {{kExtents...}};
    } else {
      std::size_t next = 0;
      return {{(kExtents == kDynamic ? dynamic_[next++] : kExtents)...}};
    }
  }

 private:
  [[no_unique_address]] std::conditional_t<kDynamicRank == 0, Nothing,
                                           Index<kDynamicRank + (kDynamicRank == 0)>> dynamic_{};
};

namespace detail {

template <class>
inline constexpr std::size_t kDynamicFor = kDynamic;

template <std::size_t kRank>
HARROW_INLINE constexpr std::size_t product(Index<kRank> extents) {
  std::size_t result = 1;
  for (std::size_t axis = 0; axis < kRank; ++axis) result *= extents[axis];
  return result;
}

// The index at a position of the row-major walk.
template <std::size_t kRank>
HARROW_INLINE constexpr Index<kRank> index_at(Index<kRank> extents, std::size_t position) {
  Index<kRank> index{};
  for (std::size_t axis = kRank - 1; axis > 0; --axis) {
    index[axis] = position % extents[axis];
    position /= extents[axis];
  }
  index[0] = position;
  return index;
}

}  // namespace detail

template <std::integral... Sizes>
explicit Extents(Sizes...) -> Extents<detail::kDynamicFor<Sizes>...>;

// The last index varies fastest, as in C.
struct RowMajor {
  template <std::size_t kRank>
  HARROW_INLINE static constexpr std::size_t capacity(Index<kRank> extents) {
    return detail::product(extents);
  }
  template <std::size_t kRank>
  HARROW_INLINE static constexpr std::size_t slot(Index<kRank> extents, Index<kRank> index) {
    std::size_t result = 0;
    for (std::size_t axis = 0; axis < kRank; ++axis) result = result * extents[axis] + index[axis];
    return result;
  }
};

// The first index varies fastest, as in Fortran.
struct ColumnMajor {
  template <std::size_t kRank>
  HARROW_INLINE static constexpr std::size_t capacity(Index<kRank> extents) {
    return detail::product(extents);
  }
  template <std::size_t kRank>
  HARROW_INLINE static constexpr std::size_t slot(Index<kRank> extents, Index<kRank> index) {
    std::size_t result = 0;
    for (std::size_t axis = kRank; axis-- > 0;) result = result * extents[axis] + index[axis];
    return result;
  }
};

// The Z curve: the indices' bits interleaved. One cube around a long, thin grid would be nearly
// empty, so the grid is covered with cubes as wide as its shortest side, in row-major order.
struct Morton {
  template <std::size_t kRank>
  HARROW_INLINE static constexpr std::size_t capacity(Index<kRank> extents) {
    const std::size_t bits = cube_bits(extents);
    return detail::product(cubes(extents, bits)) << (bits * kRank);
  }
  template <std::size_t kRank>
  HARROW_INLINE static constexpr std::size_t slot(Index<kRank> extents, Index<kRank> index) {
    const std::size_t bits = cube_bits(extents);
    std::size_t within = 0;
    for (std::size_t axis = 0; axis < kRank; ++axis) {
      within = within << 1 | spread<kRank>(index[axis] & ((std::size_t{1} << bits) - 1));
      index[axis] >>= bits;
    }
    return RowMajor::slot(cubes(extents, bits), index) << (bits * kRank) | within;
  }

 private:
  template <std::size_t kRank>
  HARROW_INLINE static constexpr std::size_t cube_bits(Index<kRank> extents) {
    std::size_t shortest = extents[0];
    for (std::size_t axis = 1; axis < kRank; ++axis) {
      if (extents[axis] < shortest) shortest = extents[axis];
    }
    if (kRank == 1 || shortest <= 1) return 0;
#ifdef __CUDA_ARCH__
    return 64 - __clzll(shortest - 1);
#else
    return 64 - __builtin_clzll(shortest - 1);
#endif
  }
  template <std::size_t kRank>
  HARROW_INLINE static constexpr Index<kRank> cubes(Index<kRank> extents, std::size_t bits) {
    for (std::size_t& extent : extents.values) {
      extent = (extent + (std::size_t{1} << bits) - 1) >> bits;
    }
    return extents;
  }

  // Groups of `width` bits, each `rank` widths after the one before.
  HARROW_HOST_DEVICE static constexpr std::uint64_t group_mask(std::size_t rank,
                                                               std::size_t width) {
    std::uint64_t mask = 0;
    for (std::size_t bit = 0; bit < 64; ++bit) {
      if (bit / width % rank == 0) mask |= std::uint64_t{1} << bit;
    }
    return mask;
  }
  // Moves bit i to bit i * kRank, by halving the groups of bits and pulling them apart.
  template <std::size_t kRank, std::size_t kWidth = 16>
  HARROW_INLINE static constexpr std::uint64_t spread(std::uint64_t bits) {
    if constexpr (kWidth == 0) {
      return bits;
    } else if constexpr (kWidth * kRank >= 64) {
      return spread<kRank, kWidth / 2>(bits);
    } else {
      constexpr std::uint64_t kMask = group_mask(kRank, kWidth);
      return spread<kRank, kWidth / 2>((bits | bits << (kWidth * (kRank - 1))) & kMask);
    }
  }
};

// The default shape: the first `size` slots of blocks that were sized for `capacity`.
class Line {
 public:
  static constexpr std::size_t kRank = 1;
  using Order = RowMajor;

  Line() = default;
  HARROW_INLINE constexpr Line(std::size_t size) : size_(size), capacity_(size) {}
  HARROW_INLINE constexpr Line(std::size_t size, std::size_t capacity)
      : size_(size), capacity_(capacity) {}

  HARROW_INLINE constexpr Index<1> extents() const { return {{size_}}; }
  HARROW_INLINE constexpr std::size_t capacity() const { return capacity_; }
  HARROW_INLINE constexpr std::size_t slot(Index<1> index) const { return index[0]; }

 private:
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

template <class ExtentsType, class OrderType = RowMajor>
class Grid {
 public:
  static constexpr std::size_t kRank = ExtentsType::kRank;
  using Order = OrderType;

  Grid() = default;
  HARROW_INLINE constexpr Grid(ExtentsType extents) : extents_(extents) {}

  HARROW_INLINE constexpr Index<kRank> extents() const { return extents_.all(); }
  HARROW_INLINE constexpr std::size_t capacity() const { return Order::capacity(extents()); }
  HARROW_INLINE constexpr std::size_t slot(Index<kRank> index) const {
    return Order::slot(extents(), index);
  }

 private:
  [[no_unique_address]] ExtentsType extents_;
};

// A box within a Line or a Grid: the shape of a subview.
template <class Whole>
class Window {
 public:
  static constexpr std::size_t kRank = Whole::kRank;
  using Order = typename Whole::Order;

  Window() = default;
  HARROW_INLINE constexpr Window(Whole whole, Index<kRank> origin, Index<kRank> extents)
      : whole_(whole), origin_(origin), extents_(extents) {}
  HARROW_INLINE constexpr Window(const Window& outer, Index<kRank> origin, Index<kRank> extents)
      : Window(outer.whole_, outer.in_whole(origin), extents) {}

  HARROW_INLINE constexpr Index<kRank> extents() const { return extents_; }
  HARROW_INLINE constexpr std::size_t capacity() const { return whole_.capacity(); }
  HARROW_INLINE constexpr std::size_t slot(Index<kRank> index) const {
    return whole_.slot(in_whole(index));
  }

 private:
  HARROW_INLINE constexpr Index<kRank> in_whole(Index<kRank> index) const {
    for (std::size_t axis = 0; axis < kRank; ++axis) index[axis] += origin_[axis];
    return index;
  }

  [[no_unique_address]] Whole whole_;
  Index<kRank> origin_{};
  Index<kRank> extents_{};
};

namespace detail {

template <class Shape>
struct WindowType : std::type_identity<Window<Shape>> {};
template <class Whole>
struct WindowType<Window<Whole>> : std::type_identity<Window<Whole>> {};

template <class Shape>
using WindowOf = typename WindowType<Shape>::type;
template <class Shape>
inline constexpr bool kIsWindow = std::is_same_v<WindowOf<Shape>, Shape>;

// The shape that a count or Extents stands for, in allocate() and view_of().
template <class Order>
HARROW_INLINE constexpr Line shape_of(std::size_t size) {
  return Line(size);
}
template <class Order, std::size_t... kExtents>
HARROW_INLINE constexpr Grid<Extents<kExtents...>, Order> shape_of(Extents<kExtents...> extents) {
  return extents;
}

}  // namespace detail
}  // namespace harrow::layout
