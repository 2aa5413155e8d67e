#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <complex>
#include <numeric>
#include <ranges>
#include <thread>
#include <vector>

#include "harrow/layout/array.hpp"
#include "harrow/layout/atomic.hpp"
#include "harrow/layout/field.hpp"
#include "records.hpp"

template <>
inline constexpr bool harrow::layout::kIsScalar<std::complex<float>> = true;

namespace library {
template <class T>
struct Pair {
  T first, second;
};
}  // namespace library
using IntPair = library::Pair<int>;
HARROW_RECORD(IntPair, second, first);

namespace harrow::layout::test {
namespace {

using testing::ElementsAre;

// Names that the macro and the library use themselves.
struct Awkward {
  int size, value, index, cursor, load;
  std::complex<float> phase;
  Point mesh[2][3];
};
HARROW_RECORD(Awkward, size, value, index, cursor, load, phase, mesh);

using Bodies = View<Body, SoA>;
static_assert(std::is_trivially_copyable_v<Bodies>);
static_assert(sizeof(View<float, AoS, Grid<Extents<4, 4>>>) == sizeof(void*));
static_assert(std::is_same_v<decltype(Bodies()[0].mass), float&>);
static_assert(std::is_same_v<decltype(Bodies().as_const()[0].mass), const float&>);
static_assert(std::is_same_v<View<double, AoSoA<4>>::reference, double&>);
static_assert(!std::is_assignable_v<View<const int, PackedAoS>::reference, int>);
static_assert(std::is_convertible_v<Bodies, View<const Body, SoA>>);
static_assert(!std::is_convertible_v<View<const Body, SoA>, Bodies>);
static_assert(std::ranges::random_access_range<Bodies> && std::ranges::view<Bodies> &&
              std::ranges::borrowed_range<Bodies> && std::permutable<Bodies::iterator>);

TEST(Record, FieldsAreReferencesThatNeverLoseAnUpdate) {
  auto bodies = allocate<Body, SoA>(2);
  auto one = bodies[1];
  auto same = bodies[1];
  one.mass += 1;
  same.mass += 2;
  same.id = 7;
  bodies[0] = one;
  EXPECT_EQ(static_cast<Body>(bodies[0]), (Body{3, 7, 0}));
}

TEST(Record, NestedPartsLoadAndStoreWhole) {
  auto shapes = allocate<Shape, AoSoA<4>>(6);
  shapes[5].corners[1] = {1, 2};
  shapes[5].colour = {3, 4, 5};
  shapes[0].corners = shapes[5].corners;
  swap(shapes[0].colour, shapes[5].colour);
  const Shape first = shapes[0];
  EXPECT_THAT(first.corners, ElementsAre(Point{0, 0}, Point{1, 2}));
  EXPECT_THAT(first.colour, ElementsAre(3, 4, 5));
  EXPECT_EQ(shapes[5].colour[2], 0);
}

TEST(Record, AssignsBetweenLayouts) {
  auto from = allocate<Shape, PackedAoS>(1);
  auto to = allocate<Shape, SoA>(1);
  from[0] = shape_for(4);
  to[0] = from[0];
  EXPECT_EQ(static_cast<Shape>(to[0]), shape_for(4));
}

TEST(Record, TakesAnyNamesUserScalarsAndArraysOfArrays) {
  std::vector<Awkward> records(2);
  view_of(records)[1].phase = {1, 2};
  view_of(records)[1].mesh[1][2].y = 3;
  view_of(records)[1].load = 4;
  auto columns = allocate<Awkward, SoA>(2);
  columns[0] = records[1];
  const Awkward loaded = columns[0];
  EXPECT_EQ(loaded.phase, std::complex<float>(1, 2));
  EXPECT_EQ(loaded.mesh[1][2].y, 3);
  EXPECT_EQ(loaded.load, 4);
}

TEST(Record, DescribesAnotherLibrarysTemplateInAnyOrder) {
  IntPair pair{1, 2};
  EXPECT_EQ((view_of<IntPair, AoS>(1, &pair)[0].second), 2);
}

TEST(View, LiesOverTheCallersColumns) {
  const float xs[] = {1, 2};
  const float ys[] = {3, 4};
  const auto points = view_of<const Point, SoA>(2, xs, ys);
  EXPECT_EQ(static_cast<Point>(points[1]), (Point{2, 4}));
  EXPECT_EQ(&points[0].y, ys);
}

TEST(View, ChecksIndicesAndSubviewsOnRequest) {
  auto grid = allocate<int, AoS>(Extents(2, 3));
  EXPECT_EQ(&grid.at(1, 2), &grid(1, 2));
  EXPECT_THROW(grid.at(0, 3), std::out_of_range);
  EXPECT_THROW(grid.at(-1, 0), std::out_of_range);
  EXPECT_THROW(grid.view().subview({1, 1}, {1, 3}), std::out_of_range);
  EXPECT_THROW(grid.view().subview({1, 1}, {SIZE_MAX, 1}), std::out_of_range);
  EXPECT_TRUE(grid.view().subview({2, 3}, {0, 0}).empty());
}

TEST(View, FieldIsAViewOfOneMember) {
  auto shapes = allocate<Shape, AoSoA<4>>(9);
  std::ranges::fill(field<&Shape::id>(shapes.view()), 3);
  field<&Shape::corners>(shapes.view())[8][1].y = 2;
  EXPECT_EQ(shapes[6].id, 3);
  EXPECT_EQ(shapes[8].corners[1].y, 2);
}

// The slot of each index, in the row-major walk.
template <class Order>
std::vector<std::ptrdiff_t> slots(auto extents) {
  auto grid = allocate<char, AoS, Order>(extents);
  std::vector<std::ptrdiff_t> result;
  for (char& cell : grid)
    result.push_back(reinterpret_cast<std::byte*>(&cell) - grid.view().block(0));
  return result;
}

TEST(Order, PlacesIndices) {
  EXPECT_THAT(slots<RowMajor>(Extents<2, 3>()), ElementsAre(0, 1, 2, 3, 4, 5));
  EXPECT_THAT(slots<ColumnMajor>(Extents<kDynamic, 3>(2)), ElementsAre(0, 2, 4, 1, 3, 5));
  EXPECT_THAT(slots<Morton>(Extents(4, 4)),
              ElementsAre(0, 1, 4, 5, 2, 3, 6, 7, 8, 9, 12, 13, 10, 11, 14, 15));
}

TEST(Order, MortonInterleavesEveryBit) {
  const auto interleave = [](auto index, std::size_t bits) {
    std::size_t slot = 0;
    while (bits-- > 0) {
      for (const std::size_t part : index.values) slot = slot << 1 | (part >> bits & 1);
    }
    return slot;
  };
  const Index<2> flat{0x2f3a'91c5, 0x1234'5678};
  const Index<3> solid{0xf'91c5, 0x4'5678, 0xa'bcde};
  EXPECT_EQ(Morton::slot(Index<2>{1 << 30, 1 << 30}, flat), interleave(flat, 30));
  EXPECT_EQ(Morton::slot(Index<3>{1 << 20, 1 << 20, 1 << 20}, solid), interleave(solid, 20));
}

TEST(Order, MortonGivesAnyGridDistinctSlotsWithLittleWaste) {
  for (const auto& [x, y, z] :
       {std::array{1, 1, 1}, {3, 5, 7}, {2, 900, 2}, {9, 0, 9}, {17, 9, 33}}) {
    const auto capacity =
        static_cast<std::ptrdiff_t>(block_bytes<char, AoS, Morton>(Extents(x, y, z)));
    std::vector used = slots<Morton>(Extents(x, y, z));
    std::ranges::sort(used);
    EXPECT_EQ(std::ranges::adjacent_find(used), used.end());
    EXPECT_TRUE(used.empty() || used.back() < capacity);
    EXPECT_LE(capacity, 8 * x * y * z);
  }
}

TEST(Subview, NestsAndSharesTheMemory) {
  auto grid = allocate<Body, AoSoA<4>, Morton>(Extents(6, 7));
  const auto inner = grid.view().subview({1, 2}, {4, 4}).subview({2, 1}, {2, 3});
  EXPECT_EQ(inner.extents(), (Index<2>{2, 3}));
  EXPECT_EQ(&inner(1, 2).id, &grid(4, 5).id);
}

TEST(Array, IsZeroedAlignedAndMovable) {
  auto bodies = allocate<Body, SoA>(1001);
  EXPECT_EQ(count_correct(bodies, [](std::size_t) { return Body{}; }), 1001U);
  for (std::size_t block = 0; block < 3; ++block) {
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(bodies.view().block(block)) % kCacheLine, 0U);
  }
  const float* first = &bodies[0].mass;
  auto other = allocate<Body, SoA>(1);
  other = std::move(bodies);
  EXPECT_EQ(&other[0].mass, first);
}

TEST(Array, RefusesSizesThatOverflow) {
  EXPECT_THROW((allocate<Body, SoA>(-1)), std::length_error);
  EXPECT_THROW((allocate<Body, AoS>(Extents(1ULL << 32, 1ULL << 32))), std::length_error);
}

template <class Layout>
void expect_standard_algorithms_work() {
  constexpr std::size_t kCount = 101;
  auto bodies = allocate<Body, Layout>(kCount);
  const auto shuffled = [](std::size_t i) { return body_for(i * 37 % kCount); };
  fill(bodies, shuffled);
  std::sort(bodies.begin(), bodies.end(), [](auto left, auto right) { return left.id < right.id; });
  EXPECT_EQ(count_correct(bodies, body_for), kCount);

  fill(bodies, shuffled);
  std::ranges::sort(bodies, std::greater{}, [](const Body& body) { return body.id; });
  std::ranges::reverse(bodies.view());
  EXPECT_EQ(count_correct(bodies, body_for), kCount);

  std::rotate(bodies.begin(), bodies.begin() + 1, bodies.end());
  auto last = bodies.view() | std::views::reverse | std::views::take(2);
  EXPECT_THAT(std::vector<Body>(last.begin(), last.end()), ElementsAre(body_for(0), body_for(100)));
}

TEST(Iterator, WorksWithSortAndRanges) {
  expect_standard_algorithms_work<SoA>();
  expect_standard_algorithms_work<PackedAoS>();
}

TEST(Atomic, LosesNoUpdateBetweenThreads) {
  constexpr int kRounds = 200'000;
  auto bodies = allocate<Body, AoSoA<4>>(5);
  const auto add = [shared = atomic(bodies.view())] {
    for (int i = 0; i < kRounds; ++i) {
      shared[4].id += 1;
      shared[4].energy.fetch_add(0.5);
    }
  };
  std::thread other(add);
  add();
  other.join();
  EXPECT_EQ(static_cast<Body>(atomic(bodies.view())[4]), (Body{0, 2 * kRounds, kRounds}));
}

}  // namespace
}  // namespace harrow::layout::test
