// The loops under for_each, transform and copy.
//
// A view's records lie in runs of consecutive slots. A run is walked in groups of a fixed number of
// lanes that line up with the mapping's tiles: the loop over a group has a constant length and
// addresses that rise by a constant, which is what a compiler needs to vectorise it.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <type_traits>

#include "harrow/layout/view.hpp"

namespace harrow::layout::detail {

template <class View>
inline constexpr Traits kViewTraits = kTraitsOf<typename View::Mapping>;

template <class Order>
inline constexpr bool kHasLines =
    std::is_same_v<Order, RowMajor> || std::is_same_v<Order, ColumnMajor>;

template <class View>
using ShapeOf = std::remove_cvref_t<decltype(std::declval<View>().shape())>;

// Whether the view has exactly the slots from 0 to size().
template <class View>
HARROW_INLINE bool is_dense(const View& view) {
  using Shape = ShapeOf<View>;
  return !kIsWindow<Shape> &&
         (kHasLines<typename Shape::Order> || view.size() == view.shape().capacity());
}

// Calls visit(from_slot, to_slot, count) for runs that pair the records of equal index in two
// views of equal extents.
template <class From, class To, class Visit>
HARROW_INLINE void for_each_run(const From& from, const To& to, Visit&& visit) {
  using Order = typename ShapeOf<To>::Order;
  constexpr std::size_t kRank = To::kRank;
  constexpr bool kSameOrder = std::is_same_v<Order, typename ShapeOf<From>::Order>;
  if constexpr (kRank == 1 && kSameOrder && kHasLines<Order>) {
    visit(from.shape().slot({{0}}), to.shape().slot({{0}}), to.size());
  } else {
    // Step through the target in the order of its memory, by whole lines where both have them.
    constexpr bool kReversed = std::is_same_v<Order, ColumnMajor>;
    const Index<kRank> extents = to.extents();
    const std::size_t size = to.size();
    std::size_t run = kSameOrder && kHasLines<Order> ? extents[kReversed ? 0 : kRank - 1] : 1;
    if (kSameOrder && is_dense(from) && is_dense(to)) run = size;
    Index<kRank> index{};
    for (std::size_t done = 0; done < size; done += run) {
      visit(from.shape().slot(index), to.shape().slot(index), run);
      for (std::size_t step = run, i = 0; i < kRank; ++i, step = 1) {
        const std::size_t axis = kReversed ? i : kRank - 1 - i;
        index[axis] += step;
        if (index[axis] < extents[axis]) break;
        index[axis] = 0;
      }
    }
  }
}

template <bool kIndependent, class Visit>
HARROW_INLINE void count_up(std::size_t first, std::size_t last, Visit&& visit) {
  if constexpr (kIndependent) {
    HARROW_INDEPENDENT_ITERATIONS
    for (std::size_t i = first; i < last; ++i) visit(i);
  } else {
    for (std::size_t i = first; i < last; ++i) visit(i);
  }
}

// Splits the slots from `first` into whole groups, given to whole(group), and the ends before and
// after them, given to part(group, first_lane, last_lane).
template <std::size_t kStep, class Whole, class Part>
HARROW_INLINE void for_each_group(std::size_t first, std::size_t count, Whole&& whole,
                                  Part&& part) {
  const std::size_t last = first + count;
  std::size_t group = first / kStep;
  if (first % kStep != 0) {
    part(group, first % kStep, group == last / kStep ? last % kStep : kStep);
    if (group++ == last / kStep) return;
  }
  for (; group < last / kStep; ++group) whole(group);
  if (last % kStep != 0) part(last / kStep, 0, last % kStep);
}

// Calls visit(group, lane) for each slot of a run.
template <std::size_t kStep, bool kIndependent, class Visit>
HARROW_INLINE void walk(std::size_t first, std::size_t count, Visit&& visit) {
  if constexpr (kStep == 1) {
    count_up<kIndependent>(first, first + count, [&](std::size_t slot) { visit(slot, 0); });
  } else {
    const auto part = [&](std::size_t group, std::size_t first_lane, std::size_t last_lane) {
      count_up<kIndependent>(first_lane, last_lane, [&](std::size_t lane) { visit(group, lane); });
    };
    for_each_group<kStep>(first, count, [&](std::size_t group) { part(group, 0, kStep); }, part);
  }
}

// Calls visit(from_record, to_record) along a run of each view.
template <class From, class To, class Visit>
HARROW_INLINE void walk_pairs(const From& from, std::size_t from_slot, const To& to,
                              std::size_t to_slot, std::size_t count, Visit&& visit) {
  constexpr std::size_t kStep = common_lanes(kViewTraits<From>.lanes, kViewTraits<To>.lanes);
  constexpr bool kIndependent = kViewTraits<From>.independent && kViewTraits<To>.independent;
  if (from_slot % kStep == to_slot % kStep) {
    const std::size_t shift = from_slot / kStep - to_slot / kStep;
    walk<kStep, kIndependent>(to_slot, count, [&](std::size_t group, std::size_t lane) {
      visit(from.template at_slot<kStep>(group + shift, lane),
            to.template at_slot<kStep>(group, lane));
    });
  } else if constexpr (kStep > 1) {
    for (std::size_t i = 0; i < count; ++i) {
      visit(from.template at_slot<1>(from_slot + i, 0), to.template at_slot<1>(to_slot + i, 0));
    }
  }
}

template <class From, class To>
HARROW_INLINE void require_same_extents(const From& from, const To& to) {
  static_assert(From::kRank == To::kRank, "the two views differ in their number of dimensions");
  for (std::size_t axis = 0; axis < To::kRank; ++axis) {
    require<std::invalid_argument>(from.extent(axis) == to.extent(axis),
                                   "the two views differ in their extents");
  }
}

}  // namespace harrow::layout::detail
