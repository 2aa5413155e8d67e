// Several records at once, with each leaf as a Simd. Where the mapping keeps the lanes of a leaf
// side by side it is one vector load or store, and elsewhere the lanes are gathered and scattered.
#pragma once

#include <array>
#include <cassert>
#include <tuple>

#include "harrow/layout/simd_value.hpp"
#include "harrow/layout/stores.hpp"
#include "harrow/layout/walk.hpp"

namespace harrow::layout {

// As many as fill the widest vector that the compiler's flags allow.
template <class T>
inline constexpr std::size_t kNativeLanes = kNativeVectorBytes / sizeof(T);

namespace detail {

// Stands for one leaf of several records. Like a proxy, each operation goes to memory at once.
template <class Value, class Cursor, std::size_t kLeaf>
class SimdReference {
  using T = typename Value::value_type;
  using M = typename Cursor::Mapping;

 public:
  HARROW_HOST_INLINE explicit SimdReference(const Cursor& cursor) : cursor_(cursor) {}
  SimdReference(const SimdReference&) = default;

  HARROW_HOST_INLINE Value load() const {
    if constexpr (PlainLeaf<M, kLeaf>) {
      if (cursor_.is_adjacent()) return Value::load_from(first_address());
    }
    return Value::generate([&](std::size_t lane) {
      return load_leaf<M, kLeaf, T>(cursor_.first.blocks.items, cursor_.place_of(lane));
    });
  }
  HARROW_HOST_INLINE operator Value() const { return load(); }

  HARROW_HOST_INLINE const SimdReference& operator=(const Value& values) const {
    static_assert(!Cursor::kIsReadOnly, "this view is read-only");
    if constexpr (PlainLeaf<M, kLeaf>) {
      if (cursor_.is_adjacent()) {
        values.store_to(first_address());
        return *this;
      }
    }
    [&]<std::size_t... kLane>(std::index_sequence<kLane...>) {
      (store_leaf<M, kLeaf, T>(cursor_.first.blocks.items, cursor_.place_of(kLane), values[kLane]),
       ...);
    }(std::make_index_sequence<Value::size()>{});
    return *this;
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it assigns values, as a reference does.
  HARROW_HOST_INLINE const SimdReference& operator=(const SimdReference& other) const {
    return operator=(other.load());
  }
  HARROW_HOST_INLINE void operator+=(const Value& operand) const { *this = load() + operand; }
  HARROW_HOST_INLINE void operator-=(const Value& operand) const { *this = load() - operand; }
  HARROW_HOST_INLINE void operator*=(const Value& operand) const { *this = load() * operand; }
  HARROW_HOST_INLINE void operator/=(const Value& operand) const { *this = load() / operand; }

 private:
  HARROW_HOST_INLINE T* first_address() const {
    return leaf_address<M, kLeaf, T>(cursor_.first.blocks.items, cursor_.first.place);
  }

  Cursor cursor_;
};

// kLanes consecutive slots. kStep is 1, or a multiple of kLanes whose group they lie within.
template <class View, std::size_t kLanes, std::size_t kStep>
struct SimdCursor {
  using Mapping = typename View::Mapping;
  static constexpr bool kIsReadOnly = View::kReadOnly;
  static_assert(std::is_same_v<typename View::AccessPolicy, DirectAccess>,
                "vectors are not atomic");
  static_assert(!View::Fields::kHasStrings,
                "a vector cannot hold strings: take a field() of the view");

  template <class T, std::size_t kLeaf>
  using Reference = SimdReference<Simd<T, kLanes>, SimdCursor, kLeaf>;

  typename View::template Cursor<kStep> first;

  template <class T, std::size_t kLeaf>
  HARROW_HOST_INLINE Reference<T, kLeaf> leaf() const {
    return Reference<T, kLeaf>(*this);
  }
  HARROW_HOST_INLINE SimdCursor enter_array(std::size_t extent, std::size_t index) const {
    return {first.enter_array(extent, index)};
  }

  HARROW_HOST_INLINE Place<kStep> place_of(std::size_t lane) const {
    Place<kStep> place = first.place;
    (kStep == 1 ? place.group : place.lane) += lane;
    return place;
  }
  HARROW_HOST_INLINE bool is_adjacent() const {
    constexpr Traits kTraits = kTraitsOf<Mapping>;
    if (!kTraits.adjacent || kTraits.lanes == 1) return kTraits.adjacent;
    return (kStep > 1 && kTraits.lanes % kStep == 0) ||
           first.place.index() % kTraits.lanes + kLanes <= kTraits.lanes;
  }
};

template <std::size_t kLanes, std::size_t kStep, class View>
HARROW_HOST_INLINE SimdCursor<View, kLanes, kStep> simd_cursor(const View& view, std::size_t group,
                                                               std::size_t lane = 0) {
  return {{view.blocks(), {group, lane, 0, view.shape().capacity()}}};
}

template <std::size_t kLanes, class View>
HARROW_HOST_INLINE auto simd_cursor_at(const View& view, std::size_t first) {
  static_assert(View::kRank == 1 && kHasLines<typename ShapeOf<View>::Order>,
                "this takes a view of one dimension; for_each_simd takes any");
  assert(first <= view.size() && kLanes <= view.size() - first);
  return simd_cursor<kLanes, 1>(view, view.shape().slot({{first}}));
}

}  // namespace detail

// Refers to kLanes records from `first` on, which must all lie within the view.
template <std::size_t kLanes, class Records>
HARROW_HOST_INLINE auto simd_at(Records&& records, std::size_t first) {
  const auto view = records.view();
  return detail::refer<typename decltype(view)::value_type, 0>(
      detail::simd_cursor_at<kLanes>(view, first));
}

// Calls visit(records), as simd_at gives them, until it has seen each record once. Those at the
// ends that fill no vector come one at a time, with one lane.
template <std::size_t kLanes, class Records, class Visit>
HARROW_LOOP void for_each_simd(Records&& records, Visit visit) {
  const auto view = records.view();
  using Record = typename decltype(view)::value_type;
  constexpr std::size_t kTile = detail::kViewTraits<decltype(view)>.lanes;
  constexpr std::size_t kStep = kTile % kLanes == 0 ? kTile : kLanes;
  const auto whole = [&](std::size_t group) {
    for (std::size_t lane = 0; lane < kStep; lane += kLanes)
      detail::call(visit,
                   detail::refer<Record, 0>(detail::simd_cursor<kLanes, kStep>(view, group, lane)));
  };
  const auto part = [&](std::size_t group, std::size_t lane, std::size_t last) {
    for (; lane < last; ++lane)
      detail::call(visit,
                   detail::refer<Record, 0>(detail::simd_cursor<1, kStep>(view, group, lane)));
  };
  detail::for_each_run(view, view, [&](std::size_t first, std::size_t, std::size_t count) {
    detail::for_each_group<kStep>(first, count, whole, part);
  });
}

// A copy of kLanes whole records, for registers.
template <class Record, std::size_t kLanes>
class Batch {
  using Fields = FieldsOf<Record>;

  struct Cursor {
    template <class T, std::size_t>
    using Reference = Simd<T, kLanes>&;

    Batch* batch;
    std::size_t element = 0;

    template <class T, std::size_t kLeaf>
    HARROW_HOST_INLINE Simd<T, kLanes>& leaf() const {
      return std::get<kLeaf>(batch->columns_)[element];
    }
    HARROW_HOST_INLINE Cursor enter_array(std::size_t extent, std::size_t index) const {
      return {batch, element * extent + index};
    }
  };

 public:
  // As for simd_at, the records must lie within the view.
  HARROW_HOST_INLINE Batch(const auto& records, std::size_t first) {
    each_column(*this, records.view(), first, [](auto& own, auto stored) { own = stored.load(); });
  }
  HARROW_HOST_INLINE void store(auto&& records, std::size_t first) const {
    each_column(*this, records.view(), first, [](const auto& own, auto stored) { stored = own; });
  }

  // The record's fields, each a reference to a Simd in this batch.
  HARROW_HOST_INLINE decltype(auto) fields() & { return detail::refer<Record, 0>(Cursor{this}); }

 private:
  template <class View>
  HARROW_HOST_INLINE static void each_column(auto& self, const View& view, std::size_t first,
                                             auto visit) {
    static_assert(std::is_same_v<typename View::value_type, Record>, "the view has other records");
    const auto cursor = detail::simd_cursor_at<kLanes>(view, first);
    detail::for_each_column<Fields>([&](auto leaf, std::size_t element) {
      constexpr std::size_t kLeaf = decltype(leaf)::value;
      visit(std::get<kLeaf>(self.columns_)[element],
            cursor.enter_array(0, element).template leaf<LeafType<Fields, kLeaf>, kLeaf>());
    });
  }

  template <std::size_t... kLeaf>
  static auto columns_of(std::index_sequence<kLeaf...>) -> std::tuple<
      std::array<Simd<LeafType<Fields, kLeaf>, kLanes>, Leaf<Fields, kLeaf>::kElements>...>;

  decltype(columns_of(std::make_index_sequence<Fields::kCount>{})) columns_;
};

}  // namespace harrow::layout
