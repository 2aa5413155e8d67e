#include "harrow/layout/algorithm.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "harrow/layout/array.hpp"
#include "harrow/layout/field.hpp"
#include "harrow/layout/mapping/one.hpp"
#include "harrow/layout/mapping/split.hpp"
#include "records.hpp"

namespace harrow::layout::test {
namespace {

constexpr std::size_t kRecords = 300;

struct Run {
  std::size_t first, count;
  bool contains(std::size_t i) const { return i >= first && i - first < count; }
};
// Empty, within a group of lanes, across one boundary, and long, with and without loose ends.
constexpr Run kRuns[] = {{0, 0}, {5, 0}, {1, 2}, {3, 13}, {15, 2}, {0, 256}, {0, 300}, {7, 277}};

template <class Layout>
class Loops : public testing::Test {};
using Layouts = testing::Types<AoS, SoA, AoSoA<3>, AoSoA<16>, PackedAoS>;
TYPED_TEST_SUITE(Loops, Layouts, );

TYPED_TEST(Loops, ForEachVisitsEachRecordOfARunOnce) {
  auto bodies = allocate<Body, TypeParam>(kRecords);
  for (const Run run : kRuns) {
    fill(bodies, body_for);
    for_each(bodies.view().subview(run.first, run.count), [](auto body) { body.id += 1000; });
    const auto expected = [&](std::size_t i) {
      Body body = body_for(i);
      if (run.contains(i)) body.id += 1000;
      return body;
    };
    EXPECT_EQ(count_correct(bodies, expected), kRecords) << run.first << '+' << run.count;
  }
}

TYPED_TEST(Loops, TransformWritesOnlyItsTargetWithEitherKindOfStore) {
  auto bodies = allocate<Body, TypeParam>(kRecords);
  for (const Stores stores : {Stores::kCached, Stores::kStreaming}) {
    for (const Run run : kRuns) {
      fill(bodies, body_for);
      const auto part = bodies.view().subview(run.first, run.count);
      transform(part, field<&Body::energy>(part), [](auto body) { return body.id * 2; }, stores);
      const auto expected = [&](std::size_t i) {
        Body body = body_for(i);
        if (run.contains(i)) body.energy = body.id * 2;
        return body;
      };
      EXPECT_EQ(count_correct(bodies, expected), kRecords) << run.first << '+' << run.count;
    }
  }
}

TYPED_TEST(Loops, TransformReduceCountsEachRecordOnce) {
  auto bodies = allocate<Body, TypeParam>(kRecords);
  fill(bodies, body_for);
  for (const auto [first, count] : kRuns) {
    EXPECT_EQ(transform_reduce(bodies.view().subview(first, count), std::size_t{0},
                               [](auto body) -> int { return body.id; }),
              count * first + count * (count + 1) / 2);
  }
}

TEST(TransformReduce, TakesAnotherOperation) {
  std::vector<int> numbers(kRecords, 5);
  numbers[123] = 2;
  const auto least = [](int left, int right) { return std::min(left, right); };
  EXPECT_EQ(transform_reduce(view_of(numbers), 99, [](int n) { return n; }, least), 2);
}

TEST(Transform, StreamsOnlyWhereTheTargetIsAligned) {
  auto bodies = allocate<Body, AoSoA<4>>(kRecords);
  fill(bodies, body_for);
  alignas(kCacheLine) int ids[kRecords + 1];
  for (const std::size_t skew : {0, 1}) {
    for (const std::size_t first : {0, 3, 16}) {
      const auto target = view_of<int, SoA>(200, ids + skew);
      transform(
          bodies.view().subview(first, 200), target, [](auto body) { return body.id; },
          Stores::kStreaming);
      EXPECT_EQ(count_correct(target, [&](std::size_t i) { return body_for(first + i).id; }), 200U);
    }
  }
}

TEST(ForEach, PairsEqualIndicesAcrossLayoutsAndOrders) {
  auto rows = allocate<Body, AoSoA<4>>(Extents(5, 7));
  auto curve = allocate<int, SoA, Morton>(Extents(5, 7));
  fill(rows, body_for);
  for_each(rows, curve, [](auto body, int& id) { id += body.id; });
  EXPECT_EQ(count_correct(curve, [](std::size_t i) { return body_for(i).id; }), 35U);

  auto wider = allocate<int, SoA, Morton>(Extents(7, 5));
  EXPECT_THROW(for_each(rows, wider, [](auto, int&) {}), std::invalid_argument);
}

template <class Order>
void expect_window_is_walked() {
  auto grid = allocate<int, AoSoA<4>, Order>(Extents(4, 5, 6));
  const auto window = grid.view().subview({1, 0, 2}, {2, 4, 3});
  for_each(window, [](int& cell) { ++cell; });
  EXPECT_EQ(std::ranges::count(window, 1), 24);
  EXPECT_EQ(transform_reduce(grid, 0, [](int cell) { return cell + 100; }), 24 + 100 * 120);
}

TEST(ForEach, WalksAWindowOfAnyOrder) {
  expect_window_is_walked<RowMajor>();
  expect_window_is_walked<ColumnMajor>();
  expect_window_is_walked<Morton>();
}

TEST(ForEach, DoesNotOverlapCallsThatShareAField) {
  auto bodies = allocate<Body, Split<Select<&Body::id>, One, SoA>>(kRecords);
  for_each(bodies, [](auto body) { body.id += 1; });
  EXPECT_EQ(bodies[0].id, 300);
}

}  // namespace
}  // namespace harrow::layout::test
