// The C Data Interface, with arrays that no well-behaved library would hand over.
#include <gmock/gmock.h>

#include <cerrno>

#include "../support/arrays.hpp"
#include "columns/array_data.hpp"
#include "harrow/regex/pattern.hpp"

namespace harrow::test {
namespace {

auto fails_with(const char* words) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(words));
}

struct HandMade {
  HandMade(const char* format, std::int64_t length, std::vector<const void*> array_buffers)
      : buffers(std::move(array_buffers)),
        schema{.format = format, .release = [](ArrowSchema*) {}},
        array{.length = length,
              .n_buffers = std::ssize(buffers),
              .buffers = buffers.data(),
              .release = [](ArrowArray*) {}} {}

  std::string count() const { return show(Pattern("a").count(Column(schema, array))); }

  std::vector<const void*> buffers;
  ArrowSchema schema;
  ArrowArray array;
};

TEST(ArrowInput, TakesEmptyArraysWithoutBuffers) {
  EXPECT_EQ(HandMade("u", 0, {nullptr, nullptr, nullptr}).count(), "[]");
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

TEST(ArrowInput, RefusesViewsOutsideTheirBuffers) {
  const std::string text(20, 'a');
  const std::int64_t size = 20;
  std::int32_t view[] = {13, 0, 0, 7};  // length, prefix, buffer, offset
  const HandMade input("vu", 1, {nullptr, view, text.data(), &size});
  EXPECT_EQ(input.count(), "[13]");
  view[3] = 8;
  EXPECT_THAT([&] { input.count(); }, fails_with("outside its buffers"));
  view[2] = view[3] = 1;
  EXPECT_THAT([&] { input.count(); }, fails_with("outside its buffers"));
}

TEST(ArrowInput, RefusesAnIndexOutsideItsDictionary) {
  const std::int32_t offsets[] = {0, 2};
  HandMade values("u", 1, {nullptr, offsets, "aa"});
  for (const std::int8_t index : std::vector<std::int8_t>{1, -1}) {
    HandMade input("c", 1, {nullptr, &index});
    input.schema.dictionary = &values.schema;
    input.array.dictionary = &values.array;
    EXPECT_THAT([&] { input.count(); }, fails_with("outside its dictionary"));
  }
}

TEST(ArrowInput, RefusesAReleasedArrayAndAFailingStream) {
  HandMade input("u", 0, {nullptr, nullptr, nullptr});
  input.array.release = nullptr;
  EXPECT_THAT([&] { input.count(); }, fails_with("released"));

  ArrowArrayStream stream{.get_schema =
                              [](ArrowArrayStream*, ArrowSchema* schema) {
                                *schema = HandMade("u", 0, {}).schema;
                                return 0;
                              },
                          .get_next = [](ArrowArrayStream*, ArrowArray*) { return EIO; },
                          .get_last_error = [](ArrowArrayStream*) { return "the disk is gone"; },
                          .release = [](ArrowArrayStream*) {}};
  EXPECT_THAT([&] { Column{stream}; }, fails_with("the disk is gone"));
}

TEST(ArrowOutput, LetsAChildOutliveItsParent) {
  ArrowSchema schema{};
  ArrowArray parent{};
  Pattern("(a+)").extract(Rows({"baa", "b", "a"}).column()).export_to(schema, parent);
  ArrowArray child = *parent.children[0];
  parent.children[0]->release = nullptr;
  parent.release(&parent);
  EXPECT_EQ(parent.release, nullptr);
  EXPECT_EQ(show(Pattern("a").count(Column(*schema.children[0], child))), "[2 null 1]");
  child.release(&child);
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
