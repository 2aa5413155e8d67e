#include "harrow/layout/verify.hpp"

#include <gtest/gtest.h>

#include "harrow/layout/mapping/bit_packed.hpp"
#include "harrow/layout/mapping/bytesplit.hpp"
#include "harrow/layout/mapping/one.hpp"
#include "harrow/layout/mapping/projection.hpp"
#include "harrow/layout/mapping/split.hpp"
#include "records.hpp"

namespace harrow::layout::test {
namespace {

// An AoS that is right only with a stride of 16, no shift and room for all.
template <std::size_t kStride, std::size_t kShift, std::size_t kMostRecords = 1000>
struct Careless {
  template <class Fields>
  struct Mapping {
    static constexpr std::size_t kBlocks = 1;
    static constexpr std::size_t block_bytes(std::size_t, std::size_t capacity) {
      return std::min(capacity, kMostRecords) * 16 + kShift;
    }
    template <std::size_t kLeaf>
    static constexpr Location locate(auto place) {
      return {0, kShift + place.index() * kStride + Leaf<Fields, kLeaf>::offset(place.element)};
    }
  };
};

template <class... Layouts>
constexpr bool kAllSound = (kNeverOverlaps<Shape, Layouts> && ...);

static_assert(kAllSound<AoS, PackedAoS, MinPaddingAoS, SoA, SingleBlockSoA, AoSoA<3>, AoSoA<16>>);
static_assert(
    kAllSound<BitPackedInts<11>, Byteswap<AoS>, Split<Select<&Shape::id>, SoA, PackedAoS>>);
static_assert(kNeverOverlaps<Body, Bytesplit<SoA>> && kNeverOverlaps<Body, Careless<16, 0>>);
static_assert(kNeverOverlaps<Body, One, 1> && !kNeverOverlaps<Body, One>);
static_assert(!kNeverOverlaps<Body, Careless<16, 0, 40>, 40, 41>);

TEST(Verify, NamesTheFlaw) {
  EXPECT_EQ((find_flaw<Body, Careless<8, 0>>(2)), Flaw::kOverlap);
  EXPECT_EQ((find_flaw<Body, Careless<24, 0>>(2)), Flaw::kOutOfBounds);
  EXPECT_EQ((find_flaw<Body, Careless<16, 4>>(2)), Flaw::kMisaligned);
  EXPECT_EQ((find_flaw<Shape, AoSoA<5>>(10'001)), Flaw::kNone);
}

TEST(MinPadding, LeavesOnlyWhatAlignsTheNextRecord) {
  EXPECT_EQ((block_bytes<Shape, AoS>(1)), 48);
  EXPECT_EQ((block_bytes<Shape, PackedAoS>(1)), 36);
  EXPECT_EQ((block_bytes<Shape, MinPaddingAoS>(1)), 40);
}

}  // namespace
}  // namespace harrow::layout::test
