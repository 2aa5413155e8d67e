#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>
#include <random>
#include <vector>

#include "harrow/layout/array.hpp"
#include "harrow/layout/inspect.hpp"
#include "harrow/layout/mapping/bit_packed.hpp"
#include "harrow/layout/mapping/bytesplit.hpp"
#include "harrow/layout/mapping/null.hpp"
#include "harrow/layout/mapping/one.hpp"
#include "harrow/layout/mapping/projection.hpp"
#include "harrow/layout/mapping/split.hpp"
#include "records.hpp"

namespace harrow::layout::test {
namespace {

using testing::ElementsAre;

// The layout that docs/layout.md shows a user writing.
struct Backwards {
  template <class Fields>
  struct Mapping {
    static constexpr std::size_t kBlocks = 1;
    HARROW_INLINE static constexpr std::size_t block_bytes(std::size_t, std::size_t capacity) {
      return capacity * kRecordBytes<Fields>;
    }
    template <std::size_t kLeaf>
    HARROW_INLINE static constexpr Location locate(auto place) {
      const std::size_t record = place.capacity - 1 - place.index();
      return {0, record * kRecordBytes<Fields> + Leaf<Fields, kLeaf>::offset(place.element)};
    }
  };
};

struct WithoutLeaves {
  template <class Fields>
  struct Mapping {
    static constexpr std::size_t kBlocks = 1;
    static std::size_t block_bytes(std::size_t, std::size_t);
  };
};
static_assert(LayoutFor<Backwards, FieldsOf<Shape>>);
static_assert(!LayoutFor<WithoutLeaves, FieldsOf<Shape>> && !LayoutFor<int, FieldsOf<Shape>>);

struct Quarters {
  static std::int16_t encode(double value) { return static_cast<std::int16_t>(value * 4); }
  static double decode(std::int16_t stored) { return stored / 4.0; }
};

enum class Keeps { kEach, kLast, kNothing };

// A view reduced to what the property needs, so that the property is compiled once.
struct Subject {
  std::vector<std::vector<std::byte>> blocks;  // each allocated alone, for AddressSanitizer
  std::vector<Piece> pieces;
  std::function<void(std::size_t, const Shape&)> store;
  std::function<Shape(std::size_t)> load;
};

template <class Layout>
Subject make_subject(std::size_t count) {
  using Records = View<Shape, Layout>;
  Subject subject;
  typename Records::BlockTable blocks{};
  for (std::size_t block = 0; block != Records::Mapping::kBlocks; ++block) {
    blocks.items[block] =
        subject.blocks.emplace_back(block_bytes<Shape, Layout>(count, block)).data();
  }
  const Records view(blocks, count);
  subject.pieces = pieces(view);
  subject.store = [view](std::size_t i, const Shape& shape) { view[i] = shape; };
  subject.load = [view](std::size_t i) -> Shape { return view.as_const()[i]; };
  return subject;
}

struct Case {
  const char* name;
  Subject (*make)(std::size_t);
  Keeps keeps = Keeps::kEach;
  std::size_t counter_blocks = 0;
};

using Hot = Select<&Shape::area, &Point::x>;
const Case kCases[] = {
    {"AoS", make_subject<AoS>},
    {"PackedAoS", make_subject<PackedAoS>},
    {"SoA", make_subject<SoA>},
    {"SingleBlockSoA", make_subject<SingleBlockSoA>},
    {"MinPaddingAoS", make_subject<MinPaddingAoS>},
    {"AoSoA3", make_subject<AoSoA<3>>},
    {"AoSoA16", make_subject<AoSoA<16>>},
    {"Split", make_subject<Split<Hot, SoA, AoS>>},
    {"NestedSplit",
     make_subject<Split<Hot, AoSoA<4>, Split<Select<&Shape::id>, BitPackedInts<11>, PackedAoS>>>},
    {"One", make_subject<One>, Keeps::kLast},
    {"Null", make_subject<Null>, Keeps::kNothing},
    {"BitPackedInts", make_subject<BitPackedInts<11>>},
    {"BitPackedFloats", make_subject<BitPackedFloats<5, 11>>},
    {"ChangeType", make_subject<ChangeType<double, float, AoS>>},
    {"Byteswap", make_subject<Byteswap<AoS>>},
    {"Bytesplit", make_subject<Bytesplit<SoA>>},
    {"Projection", make_subject<Projection<Select<&Shape::area>, Quarters, AoSoA<4>>>},
    {"CountAccesses", make_subject<CountAccesses<SoA>>, Keeps::kEach, 1},
    {"HeatMap", make_subject<HeatMap<AoS, 4>>, Keeps::kEach, 1},
    {"UserWritten", make_subject<Backwards>},
};

class EveryMapping : public testing::TestWithParam<Case> {};

// Marks the bits of each value. They must lie within their block and belong to no other value.
void claim_bits(const Subject& subject, Keeps keeps, std::vector<std::vector<bool>>& claimed) {
  for (const auto& block : subject.blocks) claimed.emplace_back(8 * block.size());
  for (const Piece& piece : subject.pieces) {
    if (keeps == Keeps::kLast && piece.record > 0) continue;
    auto& bits = claimed.at(piece.bits.block);
    ASSERT_LE(piece.bits.first + piece.bits.count, bits.size());
    for (std::size_t bit = piece.bits.first; bit < piece.bits.first + piece.bits.count; ++bit) {
      ASSERT_FALSE(bits[bit]) << "record " << piece.record << ", leaf " << piece.leaf;
      bits[bit] = true;
    }
  }
}

TEST_P(EveryMapping, ReadsBackWhatWasStoredAndNoTwoFieldsOverlap) {
  const Case& mapping = GetParam();
  std::mt19937 random(1);
  for (const std::size_t count : {0, 1, 2, 15, 16, 17, 64, 203}) {
    SCOPED_TRACE(count);
    const Subject subject = mapping.make(count);
    std::vector<std::vector<bool>> claimed;
    ASSERT_NO_FATAL_FAILURE(claim_bits(subject, mapping.keeps, claimed));

    std::vector<Shape> model(count);
    for (std::size_t step = 0; step < 4 * count; ++step) {
      const std::size_t index = random() % count;
      const Shape shape = shape_for(random());
      subject.store(index, shape);
      if (mapping.keeps == Keeps::kEach) model[index] = shape;
      if (mapping.keeps == Keeps::kLast) std::ranges::fill(model, shape);
    }
    for (std::size_t i = 0; i < count; ++i) ASSERT_EQ(subject.load(i), model[i]) << "record " << i;

    // The claims are true: nothing was written outside them.
    for (std::size_t block = 0; block + mapping.counter_blocks < claimed.size(); ++block) {
      for (std::size_t bit = 0; bit < claimed[block].size(); ++bit) {
        const bool set = (std::to_integer<int>(subject.blocks[block][bit / 8]) >> bit % 8 & 1) != 0;
        ASSERT_TRUE(!set || claimed[block][bit]) << "block " << block << ", bit " << bit;
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Layout, EveryMapping, testing::ValuesIn(kCases),
                         [](const auto& each) { return each.param.name; });

TEST(AoS, IsAnArrayOfTheStruct) {
  std::vector<Shape> shapes(3);
  const auto view = view_of(shapes);
  view[1] = shape_for(9);
  EXPECT_EQ(shapes[1], shape_for(9));
  EXPECT_EQ(&view[2].corners[1].y, &shapes[2].corners[1].y);
}

TEST(Sizes, AreWhatEachLayoutPromises) {
  constexpr std::size_t kPacked = 1 + 8 + 1 + 16 + 6 + 4;
  EXPECT_EQ((block_bytes<Shape, PackedAoS>(10)), 10 * kPacked);
  EXPECT_EQ((block_bytes<Shape, AoSoA<8>>(9)), 16 * kPacked);
  EXPECT_EQ((block_bytes<Shape, One>(10)), sizeof(Shape));
  EXPECT_EQ((block_bytes<Body, ChangeType<double, float, AoS>>(10)), 120U);
  EXPECT_EQ((block_bytes<Body, Split<Select<&Body::mass>, AoS, Null>>(10)), 40U);
  EXPECT_EQ((block_bytes<int, BitPackedInts<3>>(64)), 24U);
  EXPECT_EQ((block_bytes<bool, BitPackedInts<3>>(64)), 8U);
}

TEST(PackedAoS, KeepsTheOrderOfTheStruct) {
  unsigned char bytes[36] = {};
  view_of<Shape, PackedAoS>(1, bytes)[0].corners[1].x = 1.5F;
  float stored = 0;
  std::memcpy(&stored, bytes + 1 + 8 + 1 + sizeof(Point), sizeof(float));
  EXPECT_EQ(stored, 1.5F);
}

TEST(Byteswap, ReversesEachLeafInPlace) {
  Body body{};
  const auto view = view_of<Body, Byteswap<AoS>>(1, &body);
  view[0].id = 0x01020304;
  view[0].energy = std::bit_cast<double>(0x0102030405060708);
  EXPECT_EQ(body.id, 0x04030201);
  EXPECT_EQ(std::bit_cast<std::int64_t>(body.energy), 0x0807060504030201);
}

TEST(Bytesplit, GathersBytesOfLikeWeight) {
  unsigned char bytes[4] = {};
  const auto view = view_of<std::uint16_t, Bytesplit<SoA>>(2, bytes);
  view[0] = 0x0102;
  view[1] = 0x0304;
  EXPECT_THAT(bytes, ElementsAre(2, 4, 1, 3));
}

TEST(Split, LeavesPlainFieldsRealReferences) {
  auto bodies = allocate<Body, Split<Select<&Body::id>, BitPackedInts<4>, SoA>>(2);
  static_assert(std::is_same_v<decltype(bodies[0].mass), float&>);
  EXPECT_EQ(&bodies[0].mass + 1, &bodies[1].mass);
}

TEST(Proxy, UpdatesMemoryAtOnce) {
  auto numbers = allocate<int, BitPackedInts<7>>(2);
  const auto first = numbers[0];
  first = 5;
  numbers[0] += 3;
  first *= 2;
  EXPECT_EQ(first++, 16);
  EXPECT_EQ(numbers[0], 17);
  numbers[1] = first;
  --numbers[1];
  swap(numbers[0], numbers[1]);
  EXPECT_THAT(std::vector<int>(numbers.begin(), numbers.end()), ElementsAre(16, 17));
}

TEST(BitPackedInts, WrapsLikeABitFieldAndSparesItsNeighbours) {
  auto narrow = allocate<int, BitPackedInts<5>>(3);
  narrow[1] = 16 + 32;
  EXPECT_THAT(std::vector<int>(narrow.begin(), narrow.end()), ElementsAre(0, -16, 0));

  auto wide = allocate<std::int64_t, BitPackedInts<64>>(2);
  wide[1] = INT64_MIN;
  EXPECT_EQ(wide[1], INT64_MIN);
}

template <int kExponent, int kMantissa>
double through(double value) {
  std::uint64_t word = 0;
  const auto view = view_of<double, BitPackedFloats<kExponent, kMantissa>>(1, &word);
  view[0] = value;
  return view[0];
}

TEST(BitPackedFloats, RoundsAsTheProcessorDoes) {
  std::mt19937_64 random(2);
  for (int i = 0; i < 100'000; ++i) {
    // Few mantissa bits make ties common; the exponents reach past both ends of float.
    const double value =
        std::ldexp(static_cast<double>(static_cast<std::int64_t>(random()) >> (8 + i % 40)),
                   static_cast<int>(random() % 340) - 215);
    const bool overflows = std::abs(value) >= 0x1.ffffffp127;
    const double expected = overflows ? std::copysign(INFINITY, value) : static_cast<float>(value);
    ASSERT_EQ(std::bit_cast<std::uint64_t>(through<8, 23>(value)),
              std::bit_cast<std::uint64_t>(expected))
        << value;
    ASSERT_EQ((through<11, 52>(value)), value);
  }
}

TEST(BitPackedFloats, KeepsSpecialValues) {
  constexpr double kTiny = std::numeric_limits<double>::denorm_min();
  EXPECT_EQ((through<5, 10>(65519)), 65504);
  EXPECT_EQ((through<5, 10>(-65520)), -INFINITY);
  EXPECT_EQ((through<5, 10>(0x1p-24)), 0x1p-24);
  EXPECT_EQ((through<5, 10>(0x1p-25)), 0);
  EXPECT_EQ((through<11, 52>(kTiny)), kTiny);
  EXPECT_TRUE(std::signbit(through<5, 10>(-0.0)));
  EXPECT_TRUE(std::isnan(through<2, 1>(NAN)));
}

}  // namespace
}  // namespace harrow::layout::test
