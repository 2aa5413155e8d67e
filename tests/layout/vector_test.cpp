#include "harrow/layout/vector.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "harrow/layout/array.hpp"
#include "harrow/layout/arrow.hpp"
#include "harrow/layout/mapping/bit_packed.hpp"
#include "records.hpp"

namespace harrow::layout::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

struct Ledger {
  std::size_t bytes = 0;
  std::size_t allocations = 0;
  std::size_t limit = SIZE_MAX;
};

// Hands out memory full of 0x5a, and keeps count.
struct LedgerAllocator {
  Ledger* ledger;

  void* allocate(std::size_t bytes) const {
    if (bytes > ledger->limit) throw std::bad_alloc();
    ledger->bytes += bytes;
    ++ledger->allocations;
    return std::memset(::operator new(bytes), 0x5a, bytes);
  }
  void deallocate(void* memory, std::size_t bytes) const {
    ledger->bytes -= bytes;
    ::operator delete(memory);
  }
};

template <class Layout>
void expect_growth_keeps_records() {
  Ledger ledger;
  {
    Vector<Shape, Layout, LedgerAllocator> shapes({&ledger});
    for (std::size_t i = 0; i < 300; ++i) shapes.push_back(shape_for(i));
    EXPECT_LE(ledger.allocations, 10U);
    shapes.pop_back();
    shapes.shrink_to_fit();
    EXPECT_EQ(shapes.capacity(), 299U);
    EXPECT_EQ(count_correct(shapes, shape_for), 299U);
  }
  EXPECT_EQ(ledger.bytes, 0U);
}

TEST(Vector, KeepsItsRecordsAsItGrows) {
  expect_growth_keeps_records<SingleBlockSoA>();
  expect_growth_keeps_records<AoSoA<4>>();
  expect_growth_keeps_records<BitPackedInts<11>>();
}

TEST(Vector, ResizesWithAndWithoutInitialising) {
  Ledger ledger;
  Vector<Body, SoA, LedgerAllocator> bodies({&ledger});
  bodies.resize(2, body_for(3));
  bodies.resize(3);
  bodies.resize_for_overwrite(100);
  EXPECT_EQ(bodies[1].id, 4);
  EXPECT_EQ(bodies[2].id, 0);
  EXPECT_EQ(bodies.back().id, 0x5a5a5a5a);
  bodies.clear();
  EXPECT_TRUE(bodies.empty());
  EXPECT_GE(bodies.capacity(), 100U);
}

TEST(Vector, IsUnchangedByAFailedGrowth) {
  Ledger ledger;
  Vector<Body, SoA, LedgerAllocator> bodies({body_for(0), body_for(1)}, {&ledger});
  ledger.limit = 0;
  EXPECT_THROW(bodies.push_back({}), std::bad_alloc);
  EXPECT_THROW(bodies.reserve(SIZE_MAX), std::length_error);
  EXPECT_EQ(bodies.size(), 2U);
  EXPECT_EQ(count_correct(bodies, body_for), 2U);
}

TEST(Vector, CopiesMovesAndAppendsItself) {
  Vector<Body, AoS, std::allocator<std::byte>> bodies = {body_for(0), body_for(1)};
  auto other = bodies;
  other[0].id = 9;
  other = std::move(bodies);
  other.append(other);
  other.push_back(other[0]);
  EXPECT_EQ(count_correct(other, [](std::size_t i) { return body_for(i % 2); }), 5U);
}

Person person_for(std::size_t seed) {
  static const std::string kText = "Grüße aus der Spalte, " + std::string(300, 'x');
  return {static_cast<std::int16_t>(seed),
          String(kText.data() + seed % 3, seed % 5),
          {1.0F * seed, 2},
          LargeString(kText.data(), seed)};
}

template <class Layout>
Vector<Person, Layout> people(std::size_t count) {
  Vector<Person, Layout> result;
  for (std::size_t i = 0; i < count; ++i) result.push_back(person_for(i));
  return result;
}

TEST(Strings, AreReadBackInAnyPlainLayout) {
  const auto tiles = people<AoSoA<4>>(200);
  EXPECT_EQ(count_correct(tiles, person_for), 200U);
  Vector<Person, SoA> columns;
  columns.append(tiles.view());
  EXPECT_EQ(count_correct(columns, person_for), 200U);
  EXPECT_EQ(columns[3].name, "Gr\xc3");
}

TEST(Strings, LeaveTheOtherFieldsWritable) {
  auto records = allocate<Person, SoA>(2);
  records[1].home.x = 4;
  static_assert(!std::is_assignable_v<decltype((records[1].name)), String>);
  EXPECT_EQ(static_cast<Person>(records[1]), (Person{0, "", {4, 0}, ""}));
}

TEST(Strings, MayComeFromTheVectorThatGrows) {
  Vector<Person, SoA> records = {{1, "a name that fills the block", {}, "short"}};
  for (int i = 0; i < 40; ++i) {
    const String name = records.back().name;
    records.push_back({2, name, {}, LargeString(name.data(), name.size())});
  }
  records.resize(200, records.back());
  EXPECT_EQ(records.back().story, std::string_view("a name that fills the block"));
  records.resize(1);
  records.push_back({3, "next", {}, ""});
  EXPECT_EQ(records[1].name.data(), records[0].name.end());
}

TEST(Strings, RefuseMoreTextThanTheirOffsetsReach) {
  Vector<String, SoA> names = {"one"};
  EXPECT_THAT([&] { names.push_back(String("never read", std::size_t{1} << 31)); },
              ThrowsMessage<std::length_error>(HasSubstr("LargeString")));
  EXPECT_EQ(names.size(), 1U);
}

struct Export {
  ArrowSchema schema{};
  ArrowArray array{};

  explicit Export(auto records) { to_arrow(std::move(records), &schema, &array); }
  Export(const Export&) = delete;
  ~Export() {
    schema.release(&schema);
    if (array.release != nullptr) array.release(&array);
  }
};

TEST(Arrow, SharesASubviewThereAndBack) {
  const auto records = people<SoA>(50);
  Export exported(records.view().subview(7, 20));
  const ArrowRecords<Person> imported(exported.schema, &exported.array);
  EXPECT_EQ(exported.array.release, nullptr);
  EXPECT_EQ(count_correct(imported, [](std::size_t i) { return person_for(7 + i); }), 20U);
  EXPECT_EQ(imported.view()[2].name.data(), records[9].name.data());
  EXPECT_EQ(&imported.view()[2].home.y, &records[9].home.y);
}

TEST(Arrow, AMovedContainerLivesUntilItsLastColumnIsReleased) {
  Ledger ledger;
  ArrowArray column{};
  {
    const Export exported(Vector<Body, SoA, LedgerAllocator>({body_for(4)}, {&ledger}));
    column = std::exchange(*exported.array.children[1], {});
  }
  EXPECT_EQ(*static_cast<const int*>(column.buffers[1]), 5);
  column.release(&column);
  EXPECT_EQ(ledger.bytes, 0U);
}

TEST(Arrow, ARefusedArrayStaysWithTheCaller) {
  Export exported(people<SoA>(3));
  EXPECT_THAT([&] { ArrowRecords<Body>(exported.schema, &exported.array); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("has no column 'mass'")));
  exported.array.children[2]->children[0]->length = 2;
  EXPECT_THAT([&] { ArrowRecords<Person>(exported.schema, &exported.array); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("'home.x' does not agree")));
  EXPECT_NE(exported.array.release, nullptr);
}

}  // namespace
}  // namespace harrow::layout::test
