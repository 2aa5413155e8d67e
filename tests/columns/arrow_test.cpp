// The C Data Interface, with arrays that no well-behaved library would hand over.
#include <array>
#include <cstring>
#include <functional>

#include "../support/hand_made.hpp"
#include "columns/array_data.hpp"

namespace harrow::test {
namespace {

TEST(ArrowInput, TakesEmptyArraysWithoutBuffers) {
  for (const char* format : {"u", "U", "vu", "n"}) {
    EXPECT_EQ(HandMade(format, 0, {nullptr, nullptr, nullptr}).count(), "[]");
  }
  const std::int32_t offsets[] = {0, 0, 0};
  EXPECT_EQ(HandMade("u", 2, {nullptr, offsets, nullptr}).count(), "[0 0]");
}

TEST(ArrowInput, CountsNullsWhenTheProducerHasNot) {
  const std::int32_t offsets[] = {0, 1, 3, 6};
  const std::uint8_t validity = 0b101;
  HandMade input("u", 2, {&validity, offsets, "aaaaaa"});
  input.array.offset = 1;
  input.array.null_count = -1;
  EXPECT_EQ(input.count(), "[null 3]");
}

TEST(ArrowInput, RefusesBadOffsets) {
  for (const auto& offsets : std::vector<std::vector<std::int32_t>>{
           {0, 3, 2, 4}, {0, 900, 901, 4}, {-1, 0, 1, 2}, {4, 3, 2, 1}, {0, INT32_MIN, 1, 2}}) {
    const HandMade input("u", 3, {nullptr, offsets.data(), "aaaa"});
    EXPECT_THAT([&] { input.count(); }, fails_with("backwards"));
  }
  EXPECT_THAT([] { Column(std::vector<std::int64_t>{0, 5}, "aaaa"); },
              fails_with("past its bytes"));
}

TEST(ArrowInput, RefusesBadWideOffsets) {
  for (const auto& offsets : std::vector<std::vector<std::int64_t>>{
           {0, 3, 2, 4}, {0, INT64_MAX, INT64_MIN, 4}, {0, 1LL << 32, 2, 4}, {-1, 0, 1, 2}}) {
    const HandMade input("U", 3, {nullptr, offsets.data(), "aaaa"});
    EXPECT_THAT([&] { input.count(); }, fails_with("backwards"));
  }
  const std::int64_t offsets[] = {0, INT64_MAX};
  const HandMade input("U", 1, {nullptr, offsets, "aaaa"});
  EXPECT_THAT([&] { input.count(); }, fails_with("larger than any memory"));
}

TEST(ArrowInput, FindsOneBadOffsetAnywhereInALongColumn) {
  Rows rows(std::vector<std::string>(200'000, "aaaaaaaa"));
  for (const std::size_t row : {1, 4095, 4096, 4097, 100'000, 199'999}) {
    for (const std::int32_t bad :
         {-1, rows.offsets[row - 1] - 1, rows.offsets[row] + 9, INT32_MAX}) {
      const std::int32_t good = std::exchange(rows.offsets[row], bad);
      EXPECT_THAT([&] { Pattern("b").count(rows.column()); }, fails_with("backwards near row"));
      rows.offsets[row] = good;
    }
  }
}

TEST(ArrowInput, ReadsOnlyTheSliceOfAnArray) {
  const std::int32_t offsets[] = {-7, 2, 3, 5, -7};
  HandMade input("u", 2, {nullptr, offsets, "aaaaa"});
  input.array.offset = 1;
  input.array.null_count = -1;
  EXPECT_EQ(input.count(), "[1 2]");
}

/// The values, one byte past an aligned address, with nothing after them.
template <class T>
struct Unaligned {
  Unaligned(std::initializer_list<T> values) : bytes(1 + values.size() * sizeof(T)) {
    std::memcpy(bytes.data() + 1, values.begin(), bytes.size() - 1);
  }
  const void* data() const { return bytes.data() + 1; }

  std::vector<std::uint8_t> bytes;
};

TEST(ArrowInput, TakesUnalignedBuffers) {
  const std::string text(20, 'a');
  const Unaligned<std::int32_t> narrow{0, 1, 3};
  const Unaligned<std::int64_t> wide{0, 1, 3};
  const Unaligned<std::int32_t> view{13, 0, 0, 7};
  const Unaligned<std::int64_t> size{20};
  const Unaligned<std::int64_t> indices{1, 0};
  HandMade values("u", 2, {nullptr, narrow.data(), text.data()});
  EXPECT_EQ(values.count(), "[1 2]");
  EXPECT_EQ(HandMade("U", 2, {nullptr, wide.data(), text.data()}).count(), "[1 2]");
  EXPECT_EQ(HandMade("vu", 1, {nullptr, view.data(), text.data(), size.data()}).count(), "[13]");
  HandMade input("l", 2, {nullptr, indices.data()});
  input.schema.dictionary = &values.schema;
  input.array.dictionary = &values.array;
  EXPECT_EQ(input.count(), "[2 1]");
}

TEST(ArrowInput, RefusesBadFields) {
  const std::pair<std::function<void(HandMade&)>, const char*> faults[] = {
      {[](HandMade& in) { in.array.release = nullptr; }, "array was already released"},
      {[](HandMade& in) { in.schema.release = nullptr; }, "schema was already released"},
      {[](HandMade& in) { in.schema.format = nullptr; }, "no format"},
      {[](HandMade& in) { in.schema.format = ""; }, "another type"},
      {[](HandMade& in) {
         in.schema.format = "vu";
         in.array.n_buffers = 2;
       },
       "at least 3"},
      {[](HandMade& in) { in.schema.dictionary = &in.schema; }, "indices are not integers"},
      {[](HandMade& in) { in.array.length = -1; }, "negative"},
      {[](HandMade& in) { in.array.offset = -1; }, "negative"},
      {[](HandMade& in) { in.array.length = INT64_MAX; }, "larger than any memory"},
      {[](HandMade& in) { in.array.offset = INT64_MAX; }, "larger than any memory"},
      {[](HandMade& in) {
         in.schema.format = "n";
         in.array.length = 1LL << 62;
       },
       "larger than any memory"},
      {[](HandMade& in) { in.array.null_count = -2; }, "count of nulls"},
      {[](HandMade& in) { in.array.null_count = 1; }, "nulls but no bitmap"},
      {[](HandMade& in) { in.array.n_buffers = 2; }, "2 buffers, but its type has 3"},
      {[](HandMade& in) { in.array.n_buffers = 4; }, "4 buffers, but its type has 3"},
      {[](HandMade& in) { in.array.n_children = 1; }, "children"},
      {[](HandMade& in) { in.array.dictionary = &in.array; }, "has a dictionary"},
      {[](HandMade& in) { in.array.buffers = nullptr; }, "list of buffers is missing"},
      {[](HandMade& in) { in.buffers[1] = nullptr; }, "offsets, views or indices is missing"},
      {[](HandMade& in) { in.buffers[2] = nullptr; }, "no buffer of bytes"}};
  const std::int32_t offsets[] = {0, 2};
  for (const auto& [spoil, words] : faults) {
    HandMade input("u", 1, {nullptr, offsets, "aa"});
    spoil(input);
    EXPECT_THAT([&] { input.count(); }, fails_with(words));
  }
}

TEST(ArrowInput, ChecksViewsExceptUnderNulls) {
  const std::string text(20, 'a');
  std::int64_t size = 20;
  const std::uint8_t null = 0;
  using View = std::array<std::int32_t, 4>;  // length, prefix, buffer, offset
  View view{13, 0, 0, 7};
  HandMade input("vu", 1, {&null, view.data(), text.data(), &size});
  EXPECT_EQ(input.count(), "[13]");
  size = -1;
  EXPECT_THAT([&] { input.count(); }, fails_with("outside its buffers"));
  size = 20;
  for (const View& bad : std::vector<View>{{13, 0, 0, 8},
                                           {13, 0, 1, 0},
                                           {13, 0, -1, 0},
                                           {13, 0, 0, -1},
                                           {INT32_MAX, 0, 0, INT32_MAX},
                                           {-1, 0, 0, 0}}) {
    view = bad;
    input.array.null_count = 0;
    EXPECT_THAT([&] { input.count(); },
                fails_with(bad[0] < 0 ? "negative length" : "outside its buffers"));
    input.array.null_count = 1;
    EXPECT_EQ(input.count(), "[null]");
  }
}

TEST(ArrowInput, NeedsTheBuffersThatViewsName) {
  const std::int64_t size = 20;
  const std::int32_t inlined[] = {2, 0x6161, -1, -1};
  EXPECT_EQ(HandMade("vu", 1, {nullptr, inlined, nullptr}).count(), "[2]");
  const std::int32_t view[] = {13, 0, 0, 0};
  EXPECT_THAT([&] { HandMade("vu", 1, {nullptr, view, nullptr, &size}).count(); },
              fails_with("outside its buffers"));
  EXPECT_THAT([&] { HandMade("vu", 1, {nullptr, view, "", nullptr}).count(); },
              fails_with("sizes are missing"));
}

TEST(ArrowInput, ChecksIndicesExceptUnderNulls) {
  const std::int32_t offsets[] = {0, 2};
  HandMade values("u", 1, {nullptr, offsets, "aa"});
  const std::uint8_t null = 0;
  for (const char* format : {"c", "C", "s", "S", "i", "I", "l", "L"}) {
    for (const std::int64_t index : {1, -1}) {
      HandMade input(format, 1, {&null, &index});
      input.schema.dictionary = &values.schema;
      EXPECT_THAT([&] { input.count(); }, fails_with("dictionary is missing"));
      input.array.dictionary = &values.array;
      EXPECT_THAT([&] { input.count(); }, fails_with("outside its dictionary of 1 values"));
      input.array.null_count = 1;
      EXPECT_EQ(input.count(), "[null]");
    }
  }
}

TEST(ArrowInput, ReadsPinnedMemoryOnTheHost) {
  const std::int32_t offsets[] = {0, 2};
  const HandMade input("u", 1, {nullptr, offsets, "aa"});
  ArrowDeviceArray array{.array = input.array, .device_type = ARROW_DEVICE_CUDA_HOST};
  EXPECT_EQ(show(Pattern("a").count(Column(input.schema, array), Device::kCpu)), "[2]");
  array.sync_event = &array;
  EXPECT_THAT([&] { Column(input.schema, array); }, fails_with("device type 3"));
  array = {.array = input.array, .device_id = 1LL << 32, .device_type = ARROW_DEVICE_CUDA};
  EXPECT_THAT([&] { Column(input.schema, array); }, fails_with("no card number 4294967296"));
}

TEST(ArrowOutput, LetsAChildOutliveItsParent) {
  ArrowSchema schema{};
  ArrowArray parent{};
  Pattern("(a+)").extract(Rows({"baa", "b", "a"}).column()).export_to(schema, parent);
  ArrowArray child = *parent.children[0];
  parent.children[0]->release = nullptr;
  ArrowSchema field = *schema.children[0];
  schema.children[0]->release = nullptr;
  parent.release(&parent);
  schema.release(&schema);
  EXPECT_EQ(parent.release, nullptr);
  EXPECT_EQ(show(Pattern("a").count(Column(field, child))), "[2 null 1]");
  EXPECT_STREQ(field.name, "1");
  child.release(&child);
  field.release(&field);
}

TEST(ArrowOutput, WidensAListOfMoreItemsThanAnInt32Counts) {
  auto list = columns::ArrayData::list_of(columns::ArrayData::of_booleans());
  list.children[0].booleans.append_ones(std::size_t{1} << 31);
  list.offsets.push_back(1U << 31);
  list.finish();
  ArrowSchema schema{};
  ArrowArray array{};
  Array(std::make_shared<const columns::ArrayData>(std::move(list))).export_to(schema, array);
  EXPECT_STREQ(schema.format, "+L");
  EXPECT_EQ(static_cast<const std::int64_t*>(array.buffers[1])[1], 1LL << 31);
  array.release(&array);
  schema.release(&schema);
}

TEST(ArrowOutput, RecoversOffsetsThatWrappedAround) {
  auto array = columns::ArrayData::of_text({.width = columns::OffsetWidth::k64});
  for (const std::uint32_t offset : {2'000'000'000U, 4'000'000'000U, 5U, 5U}) {
    array.offsets.push_back(offset);
  }
  array.finish();
  EXPECT_EQ(array.offset(2), 4'000'000'000U);
  EXPECT_EQ(array.offset(4), (std::size_t{1} << 32) + 5);
}

}  // namespace
}  // namespace harrow::test
