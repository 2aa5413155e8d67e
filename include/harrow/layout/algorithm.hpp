// Loops over records that vectorise on every plain layout, on the calling thread. Each takes views
// or containers, and a function whose parameters are `auto` (`auto&&` for a bare scalar).
//
// As with std::execution::unseq, the calls may overlap in any order: a call may write its own
// record, and nothing that another call reads or writes.
#pragma once

#include <cstddef>
#include <type_traits>

#include "harrow/layout/stores.hpp"
#include "harrow/layout/walk.hpp"

namespace harrow::layout {

// Calls visit(record) for every record.
template <class Records, class Visit>
HARROW_HOST_DEVICE HARROW_LOOP void for_each(Records&& records, Visit visit) {
  const auto view = records.view();
  constexpr Traits kTraits = detail::kViewTraits<decltype(view)>;
  constexpr std::size_t kStep = kTraits.lanes;
  constexpr bool kIndependent = kTraits.independent;
  detail::for_each_run(view, view, [&](std::size_t first, std::size_t, std::size_t count) {
    detail::walk<kStep, kIndependent>(first, count, [&](std::size_t group, std::size_t lane) {
      detail::call(visit, view.template at_slot<kStep>(group, lane));
    });
  });
}

// Calls visit(left_record, right_record) for the records of equal index. The layouts and orders may
// differ; the extents may not.
template <class Left, class Right, class Visit>
HARROW_HOST_DEVICE HARROW_LOOP void for_each(Left&& left, Right&& right, Visit visit) {
  const auto from = left.view();
  const auto to = right.view();
  detail::require_same_extents(from, to);
  detail::for_each_run(from, to, [&](std::size_t from_slot, std::size_t to_slot, std::size_t n) {
    detail::walk_pairs(from, from_slot, to, to_slot, n, visit);
  });
}

namespace detail {

// The records that a streaming loop takes at once, or 0 if the layout's columns rule it out.
template <class T>
constexpr std::size_t streaming_step(Traits from, Traits to) {
  const std::size_t step = to.lanes > 1 ? to.lanes : kCacheLine / sizeof(T);
  const bool whole_lines = step != 0 && step * sizeof(T) % kCacheLine == 0;
  return kCanStream && to.adjacent && from.independent && whole_lines ? step : 0;
}

// Computes each group's values in registers and streams them out as whole lines.
template <std::size_t kStep, std::size_t kVectorBytes, class From, class To, class Compute>
HARROW_HOST_INLINE void stream_run(const From& from, std::size_t from_slot, const To& to,
                                   std::size_t to_slot, std::size_t count, Compute& compute) {
  using T = typename To::value_type;
  const std::size_t shift = from_slot / kStep - to_slot / kStep;
  const auto value = [&](std::size_t group, std::size_t lane) {
    return static_cast<T>(detail::call(compute, from.template at_slot<kStep>(group + shift, lane)));
  };
  const auto part = [&](std::size_t group, std::size_t first, std::size_t last) {
    for (std::size_t lane = first; lane < last; ++lane) {
      to.template at_slot<kStep>(group, lane) = value(group, lane);
    }
  };
  const auto whole = [&](std::size_t group) {
    alignas(kCacheLine) T lines[kStep];
    count_lanes<true, kStep>(
        [&](std::size_t lane) { lines[lane] = detail::call(value, group, lane); });
    stream_lines<kVectorBytes>(&to.template at_slot<kStep>(group, 0), lines, sizeof(lines));
  };
  for_each_group<kStep>(to_slot, count, whole, part);
}

// Combines the upper half with the lower until one value is left: each step is a vector operation.
template <std::size_t kCount, class T, class Combine>
HARROW_INLINE T fold(T* values, Combine& combine) {
  if constexpr (kCount == 1) {
    return values[0];
  } else {
    constexpr std::size_t kKept = (kCount + 1) / 2;
    for (std::size_t i = 0; i < kCount / 2; ++i)
      values[i] = detail::call(combine, values[i], values[kKept + i]);
    return fold<kKept>(values, combine);
  }
}

}  // namespace detail

// Stores compute(record) at the same index of the target, which may be a field() of the source.
// Large outputs of scalars go past the cache, unless `stores` says otherwise. A caller with
// a target attribute, which the preprocessor does not see, can name its vector width.
template <std::size_t kVectorBytes = kNativeVectorBytes, class Source, class Target, class Compute>
HARROW_LOOP void transform(Source&& source, Target&& target, Compute compute,
                           Stores stores = Stores::kAutomatic) {
  const auto from = source.view().as_const();
  const auto to = target.view();
  using To = decltype(to);
  using T = typename To::value_type;
  detail::require_same_extents(from, to);
  constexpr std::size_t kStep =
      std::is_same_v<typename To::reference, T&>
          ? detail::streaming_step<T>(detail::kViewTraits<decltype(from)>, detail::kViewTraits<To>)
          : 0;
  bool streaming = false;
  if constexpr (kStep != 0) {
    // If the first two groups begin on a cache line, all do.
    streaming = detail::should_stream(stores, to.size() * sizeof(T)) && to.size() > kStep &&
                detail::starts_line(&to.template at_slot<kStep>(0, 0)) &&
                detail::starts_line(&to.template at_slot<kStep>(1, 0));
  }
  detail::for_each_run(from, to, [&](std::size_t from_slot, std::size_t to_slot, std::size_t n) {
    if constexpr (kStep != 0) {
      if (streaming && from_slot % kStep == to_slot % kStep) {
        return detail::stream_run<kStep, kVectorBytes>(from, from_slot, to, to_slot, n, compute);
      }
    }
    detail::walk_pairs(from, from_slot, to, to_slot, n, [&](auto&& record, auto&& result) {
      result = static_cast<T>(detail::call(compute, record));
    });
  });
  if (streaming) detail::finish_streaming();
}

struct Plus {
  HARROW_INLINE auto operator()(const auto& left, const auto& right) const { return left + right; }
};

// Combines compute(record) over all records. It keeps many partial results, each begun with
// `identity`, so it vectorises without -ffast-math; `combine` must not mind their order.
template <class Records, class T, class Compute, class Combine = Plus>
HARROW_HOST_DEVICE HARROW_LOOP T transform_reduce(Records&& records, T identity, Compute compute,
                                                  Combine combine = {}) {
  const auto view = records.view().as_const();
  constexpr std::size_t kLanes = detail::kViewTraits<decltype(view)>.lanes;
  // Four of the widest vectors hide the latency of an addition.
  constexpr std::size_t kWanted = sizeof(T) < 256 ? 256 / sizeof(T) : 1;
  constexpr std::size_t kStep = kLanes > 1 ? kLanes : kWanted;
  constexpr std::size_t kGroups = (kWanted + kStep - 1) / kStep;
  constexpr std::size_t kPartials = kGroups * kStep;

  T partial[kPartials];
  for (T& each : partial) each = identity;
  const auto add = [&](std::size_t index, std::size_t group, std::size_t lane) {
    partial[index] = detail::call(
        combine, partial[index],
        static_cast<T>(detail::call(compute, view.template at_slot<kStep>(group, lane))));
  };
  const auto whole = [&](std::size_t round) {
    for (std::size_t group = 0; group < kGroups; ++group) {
      HARROW_UNROLL_AT_MOST(16)
      for (std::size_t lane = 0; lane < kStep; ++lane) {
        detail::call(add, group * kStep + lane, round * kGroups + group, lane);
      }
    }
  };
  // The ends of runs are kept apart, so that the partial results can stay in registers.
  T ends = identity;
  const auto part = [&](std::size_t round, std::size_t first, std::size_t last) {
    for (std::size_t slot = round * kPartials + first; slot < round * kPartials + last; ++slot) {
      ends = detail::call(combine, ends,
                          static_cast<T>(detail::call(compute, view.template at_slot<1>(slot, 0))));
    }
  };
  detail::for_each_run(view, view, [&](std::size_t first, std::size_t, std::size_t count) {
    detail::for_each_group<kPartials>(first, count, whole, part);
  });
  return detail::call(combine, detail::fold<kPartials>(partial, combine), ends);
}

}  // namespace harrow::layout
