#include "harrow/layout/simd.hpp"

#include <gtest/gtest.h>

#include "harrow/layout/array.hpp"
#include "harrow/layout/mapping/projection.hpp"
#include "harrow/layout/mapping/split.hpp"
#include "harrow/layout/restrict.hpp"
#include "records.hpp"

namespace harrow::layout::test {
namespace {

template <class Layout>
struct SimdAccess : testing::Test {};
using SimdLayouts = testing::Types<MinPaddingAoS, SoA, AoSoA<8>, AoSoA<6>, AoSoA<2>,
                                   Split<Select<&Shape::id>, Byteswap<SoA>, SoA>>;
TYPED_TEST_SUITE(SimdAccess, SimdLayouts);

TYPED_TEST(SimdAccess, WholeRecordsMoveFromAndToAnyPlace) {
  auto shapes = allocate<Shape, TypeParam>(13);
  fill(shapes, shape_for);
  for (std::size_t first = 0; first + 4 <= shapes.size(); ++first) {
    Batch<Shape, 4> batch(shapes, first);
    EXPECT_EQ(batch.fields().kind[3], shape_for(first + 3).kind);
    EXPECT_EQ(simd_at<4>(shapes, first).colour[2].load()[3], shape_for(first + 3).colour[2]);
    batch.fields().corners[1].y += 1;
    auto target = allocate<Shape, TypeParam>(13);
    batch.store(target, 9 - first);
    EXPECT_EQ(13, count_correct(target, [&](std::size_t i) {
                if (i + first < 9 || i + first >= 13) return Shape{};
                Shape expected = shape_for(i + 2 * first - 9);
                expected.corners[1].y += 1;
                return expected;
              }));
  }
}

TYPED_TEST(SimdAccess, ALoopSeesEachRecordOfAPartOnce) {
  auto shapes = allocate<Shape, TypeParam>(30);
  for (const std::size_t first : {0, 3, 8}) {
    for (const std::size_t count : {0, 2, 16, 21}) {
      fill(shapes, shape_for);
      for_each_simd<4>(shapes.view().subview(first, count), [](auto s) {
        s.id += 1;
        s.corners[0].x = s.corners[1].x * 2 - s.corners[0].y;
      });
      EXPECT_EQ(30, count_correct(shapes, [&](std::size_t i) {
                  Shape expected = shape_for(i);
                  if (i < first || i >= first + count) return expected;
                  expected.id += 1;
                  expected.corners[0].x = expected.corners[1].x * 2 - expected.corners[0].y;
                  return expected;
                }));
    }
  }
}

TEST(SimdLoop, TakesATileOfAGridAndBareScalars) {
  auto grid = allocate<float, SoA>(Extents(3, 12));
  for_each_simd<4>(grid.view().subview({1, 1}, {2, 10}), [](auto cell) { cell += 1; });
  for (std::size_t i = 0; i < 36; ++i)
    EXPECT_EQ(grid(i / 12, i % 12), i > 12 && (i + 1) % 12 > 1) << i;
}

TEST(SimdValue, Arithmetic) {
  const auto values =
      Simd<double, 2>::generate([](std::size_t lane) { return lane == 0 ? 4 : -9; });
  const Simd<double, 2> roots = sqrt(select(values < 0, -values, values));
  EXPECT_EQ(roots[1], 3);
  EXPECT_EQ(sum(12 / roots - 1), 8);
}

TEST(Restrict, EachViewKeepsItsOwnBlocks) {
  auto from = allocate<Body, SoA>(5);
  auto to = allocate<Body, AoSoA<2>>(3);
  fill(from, body_for);
  const auto move_some = [](auto target, auto source) {
    for (std::size_t i = 0; i < target.size(); ++i) target[i] = static_cast<Body>(source[i]);
    return source.size();
  };
  EXPECT_EQ(with_restrict(move_some, to, from.view().as_const().subview(1, 4)), 4);
  EXPECT_EQ(count_correct(to, [](std::size_t i) { return body_for(i + 1); }), 3);
}

}  // namespace
}  // namespace harrow::layout::test
