#include "harrow/layout/copy.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "harrow/layout/array.hpp"
#include "harrow/layout/mapping/bit_packed.hpp"
#include "harrow/layout/mapping/projection.hpp"
#include "harrow/layout/mapping/split.hpp"
#include "records.hpp"

namespace harrow::layout::test {
namespace {

constexpr CopyOptions kWays[] = {
    {1, Stores::kCached}, {1, Stores::kStreaming}, {3, Stores::kStreaming}, {500, Stores::kCached}};

// Copies between subviews that do and do not line up, and expects nothing else to change.
template <class From, class To>
void expect_copies(auto make) {
  using Record = decltype(make(0));
  constexpr std::size_t kCount = 400;
  auto source = allocate<Record, From>(kCount);
  fill(source, make);
  struct Part {
    std::size_t from, to, count;
  };
  for (const CopyOptions options : kWays) {
    for (const Part part : {Part{0, 0, kCount}, {0, 0, 0}, {5, 5, 3}, {21, 5, 333}, {2, 67, 301}}) {
      auto target = allocate<Record, To>(kCount);
      copy(source.view().subview(part.from, part.count), target.view().subview(part.to, part.count),
           options);
      const auto expected = [&](std::size_t i) {
        return i - part.to < part.count ? make(i - part.to + part.from) : Record{};
      };
      ASSERT_EQ(count_correct(target, expected), kCount)
          << part.from << " to " << part.to << " on " << options.threads << " threads";
    }
  }
}

TEST(Copy, TransposesRecordsWithArraysAndPadding) {
  expect_copies<AoS, SoA>(shape_for);
  expect_copies<SoA, AoS>(shape_for);
}

TEST(Copy, MovesLikeLayoutsInBulk) {
  expect_copies<SoA, SingleBlockSoA>(shape_for);
  expect_copies<AoSoA<8>, AoSoA<8>>(body_for);
}

TEST(Copy, ChangesTheNumberOfLanes) { expect_copies<AoSoA<8>, AoSoA<12>>(body_for); }

TEST(Copy, EncodesAndDecodes) {
  using Mixed = Split<Select<&Body::id>, BitPackedInts<11>, AoS>;
  expect_copies<Mixed, Byteswap<PackedAoS>>(body_for);
  expect_copies<SoA, Mixed>(body_for);
}

TEST(Copy, TakesATargetThatBeginsWithinACacheLine) {
  auto source = allocate<Body, SoA>(200);
  fill(source, body_for);
  alignas(kCacheLine) std::byte memory[8 + 200 * sizeof(Body)];
  const auto target = view_of<Body, AoS>(200, memory + 8);
  copy(source, target, {1, Stores::kStreaming});
  EXPECT_EQ(count_correct(target, body_for), 200U);
}

template <class From, class To>
void expect_grid_copies(std::size_t rows, std::size_t columns) {
  const auto number = [](std::size_t i) { return static_cast<int>(i); };
  auto source = allocate<int, SoA, From>(Extents(rows, columns));
  fill(source, number);
  for (const CopyOptions options : kWays) {
    auto target = allocate<int, SoA, To>(Extents(rows, columns));
    copy(source, target, options);
    EXPECT_EQ(count_correct(target, number), rows * columns);

    auto frame = allocate<int, SoA, To>(Extents(rows + 3, columns + 2));
    const auto window = frame.view().subview({2, 1}, {rows, columns});
    copy(source, window, options);
    EXPECT_EQ(count_correct(window, number), rows * columns);
  }
}

TEST(Copy, KeepsIndicesAcrossOrders) {
  expect_grid_copies<RowMajor, ColumnMajor>(13, 41);
  expect_grid_copies<ColumnMajor, ColumnMajor>(41, 13);
  expect_grid_copies<Morton, Morton>(16, 16);
  expect_grid_copies<Morton, Morton>(13, 41);
}

TEST(Copy, ChoosesThreadsAndStoresForALargeCopy) {
  constexpr std::size_t kCount = kStreamingBytes / sizeof(Body) + 77;
  std::vector<Body> source(kCount);
  fill(view_of(source), body_for);
  auto target = allocate<Body, SoA>(kCount);
  copy(view_of(source), target);
  EXPECT_EQ(count_correct(target, body_for), kCount);
  source.pop_back();
  EXPECT_THROW(copy(view_of(source), target), std::invalid_argument);
}

}  // namespace
}  // namespace harrow::layout::test
