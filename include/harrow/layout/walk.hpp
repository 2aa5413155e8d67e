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

// The loops serve host and device, but nvcc must let host code give them host functions.
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
template <class Function, class... Arguments>
HARROW_INLINE decltype(auto) call(Function& function, Arguments&&... arguments) {
  HARROW_INLINE_CALL return function(static_cast<Arguments&&>(arguments)...);
}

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

template <std::size_t kRank>
HARROW_INLINE Index<kRank> reversed(Index<kRank> index) {
  Index<kRank> result{};
  for (std::size_t axis = 0; axis < kRank; ++axis) result[axis] = index[kRank - 1 - axis];
  return result;
}

// Calls visit(from_slot, to_slot, count) for runs that pair the records of equal index in two
// views of equal extents. It covers the steps from `first` to `last` of a walk over all of them,
// which follows the target's memory.
template <class From, class To, class Visit>
HARROW_INLINE void for_each_run(const From& from, const To& to, std::size_t first, std::size_t last,
                                Visit&& visit) {
  using Order = typename ShapeOf<To>::Order;
  constexpr std::size_t kRank = To::kRank;
  constexpr bool kSameOrder = std::is_same_v<Order, typename ShapeOf<From>::Order>;
  constexpr bool kByLines = kSameOrder && kHasLines<Order>;
  if constexpr (kRank == 1 && kByLines) {
    detail::call(visit, from.shape().slot({{first}}), to.shape().slot({{first}}), last - first);
  } else {
    constexpr bool kReversed = std::is_same_v<Order, ColumnMajor>;
    constexpr std::size_t kFastest = kReversed ? 0 : kRank - 1;
    const Index<kRank> extents = to.extents();
    const bool dense = kSameOrder && is_dense(from) && is_dense(to);
    Index<kRank> index{};
    for (std::size_t run = 0, step = first; step < last; step += run) {
      index[kFastest] += run;
      if (step == first || index[kFastest] == extents[kFastest]) {
        index = kReversed ? reversed(index_at(reversed(extents), step)) : index_at(extents, step);
      }
      run = last - step;
      if (!dense && run > extents[kFastest] - index[kFastest]) {
        run = extents[kFastest] - index[kFastest];
      }
      if (!dense && !kByLines) run = 1;
      detail::call(visit, dense ? step : from.shape().slot(index),
                   dense ? step : to.shape().slot(index), run);
    }
  }
}

template <class From, class To, class Visit>
HARROW_INLINE void for_each_run(const From& from, const To& to, Visit&& visit) {
  for_each_run(from, to, 0, to.size(), visit);
}

// No view has more slots. Knowing that no address wraps round, the compiler can end a loop by its
// address and drop the counter.
HARROW_INLINE std::size_t bounded(std::size_t slots) { return slots % kMaxBytes; }

template <bool kIndependent, class Visit>
HARROW_INLINE void count_up(std::size_t first, std::size_t last, Visit&& visit) {
  if constexpr (kIndependent) {
    HARROW_INDEPENDENT_ITERATIONS
    for (std::size_t i = first; i < last; ++i) detail::call(visit, i);
  } else {
    for (std::size_t i = first; i < last; ++i) detail::call(visit, i);
  }
}

// GCC unrolls a loop of up to 16 steps before it vectorises, and forgets the promise of
// independence with the loop. Allowing it at most half puts the unrolling after the vectorising.
template <bool kIndependent, std::size_t kCount, class Visit>
HARROW_INLINE void count_lanes(Visit&& visit) {
#define HARROW_LANES(unrolling)    \
  HARROW_INDEPENDENT_ITERATIONS    \
  HARROW_UNROLL_AT_MOST(unrolling) \
  for (std::size_t lane = 0; lane < kCount; ++lane) detail::call(visit, lane)

  // NOLINTBEGIN(bugprone-branch-clone): the pragmas differ, and cannot take a template argument.
  if constexpr (!kIndependent) {
    count_up<false>(0, kCount, visit);
  } else if constexpr (kCount > 8) {
    HARROW_LANES(8);
  } else if constexpr (kCount > 4) {
    HARROW_LANES(4);
  } else {
    HARROW_LANES(2);
  }
  // NOLINTEND(bugprone-branch-clone)
#undef HARROW_LANES
}

// Splits the slots from `first` into whole groups, given to whole(group), and the ends before and
// after them, given to part(group, first_lane, last_lane).
template <std::size_t kStep, class Whole, class Part>
HARROW_INLINE void for_each_group(std::size_t first, std::size_t count, Whole&& whole,
                                  Part&& part) {
  const std::size_t last = bounded(first + count);
  std::size_t group = first / kStep;
  if (first % kStep != 0) {
    detail::call(part, group, first % kStep, group == last / kStep ? last % kStep : kStep);
    if (group++ == last / kStep) return;
  }
  for (; group < last / kStep; ++group) {
    HARROW_LEAVE_OUTER_LOOP();
    detail::call(whole, group);
  }
  if (last % kStep != 0) detail::call(part, last / kStep, 0, last % kStep);
}

// Calls visit(group, lane) for each slot of a run.
template <std::size_t kStep, bool kIndependent, class Visit>
HARROW_INLINE void walk(std::size_t first, std::size_t count, Visit&& visit) {
  if constexpr (kStep == 1) {
    // At -O2, GCC vectorises only a loop whose length it knows to be whole vectors.
    const std::size_t bulk = kIndependent ? bounded(count) / 64 * 64 : 0;
    if constexpr (kIndependent) {
      HARROW_INDEPENDENT_ITERATIONS
      HARROW_UNROLL_AT_MOST(8)
      for (std::size_t i = 0; i < bulk; ++i) detail::call(visit, first + i, 0);
    }
    count_up<kIndependent>(first + bulk, first + count,
                           [&](std::size_t slot) { detail::call(visit, slot, 0); });
  } else {
    const auto part = [&](std::size_t group, std::size_t first_lane, std::size_t last_lane) {
      count_up<kIndependent>(first_lane, last_lane,
                             [&](std::size_t lane) { detail::call(visit, group, lane); });
    };
    const auto whole = [&](std::size_t group) {
      count_lanes<kIndependent, kStep>([&](std::size_t lane) { detail::call(visit, group, lane); });
    };
    for_each_group<kStep>(first, count, whole, part);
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
      detail::call(visit, from.template at_slot<kStep>(group + shift, lane),
                   to.template at_slot<kStep>(group, lane));
    });
  } else if constexpr (kStep > 1) {
    for (std::size_t i = 0; i < count; ++i) {
      detail::call(visit, from.template at_slot<1>(from_slot + i, 0),
                   to.template at_slot<1>(to_slot + i, 0));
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
