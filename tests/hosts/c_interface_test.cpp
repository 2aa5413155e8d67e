#include <gmock/gmock.h>

#include <cstring>
#include <string>
#include <vector>

#include "harrow/harrow.h"

namespace {

using testing::HasSubstr;

harrow_text text_of(const char* text) { return {text, std::strlen(text)}; }

class CInterface : public testing::Test {
 protected:
  ~CInterface() override {
    harrow_pattern_free(pattern_);
    harrow_prepared_free(prepared_);
    if (result_.release != nullptr) result_.release(&result_);
    if (result_schema_.release != nullptr) result_schema_.release(&result_schema_);
  }

  harrow_status prepare(const char* operation) {
    const harrow_request request{.size = sizeof request, .operation = operation};
    return harrow_prepare(pattern_, &request, &prepared_);
  }

  /// On a column of one row.
  harrow_status run(const std::string& row, const harrow_run_options* options = nullptr,
                    const char* format = "u") {
    const std::int32_t offsets[] = {0, static_cast<std::int32_t>(row.size())};
    const void* buffers[] = {nullptr, offsets, row.data()};
    const ArrowSchema schema{.format = format, .release = [](ArrowSchema*) {}};
    const ArrowArray column{
        .length = 1, .n_buffers = 3, .buffers = buffers, .release = [](ArrowArray*) {}};
    return harrow_run(prepared_, &schema, &column, options, &result_schema_, &result_);
  }

  std::int32_t integer() const { return *static_cast<const std::int32_t*>(result_.buffers[1]); }

  harrow_pattern* pattern_ = nullptr;
  harrow_prepared* prepared_ = nullptr;
  ArrowSchema result_schema_{};
  ArrowArray result_{};
};

TEST_F(CInterface, RunsASet) {
  const harrow_text members[] = {text_of("x"), text_of("(?P<word>B+)")};
  const harrow_compile_options options{.size = sizeof options, .flags = HARROW_IGNORE_CASE};
  ASSERT_EQ(harrow_compile_set(members, 2, &options, &pattern_), HARROW_OK);
  std::size_t groups = 0;
  const char* name = nullptr;
  ASSERT_EQ(harrow_group_count(pattern_, 1, &groups), HARROW_OK);
  ASSERT_EQ(harrow_group_name(pattern_, 1, groups, &name), HARROW_OK);
  EXPECT_STREQ(name, "word");
  EXPECT_EQ(harrow_group_name(pattern_, 2, 1, &name), HARROW_BAD_ARGUMENT);
  ASSERT_EQ(prepare("first"), HARROW_OK);
  ASSERT_EQ(run("abb"), HARROW_OK);
  EXPECT_EQ(integer(), 1);
}

TEST_F(CInterface, AMistakeHasItsStatusAndLeavesTheOutputs) {
  EXPECT_EQ(harrow_compile(text_of("("), nullptr, &pattern_), HARROW_BAD_PATTERN);
  EXPECT_THAT(harrow_error_message(), HasSubstr("expected ')'"));
  EXPECT_EQ(pattern_, nullptr);
  EXPECT_EQ(harrow_compile({nullptr, 1}, nullptr, &pattern_), HARROW_BAD_ARGUMENT);
  EXPECT_EQ(harrow_compile(text_of("a"), nullptr, nullptr), HARROW_BAD_ARGUMENT);
  EXPECT_EQ(prepare("count"), HARROW_BAD_ARGUMENT);
  ASSERT_EQ(harrow_compile(text_of("a"), nullptr, &pattern_), HARROW_OK);
  EXPECT_EQ(prepare("grep"), HARROW_BAD_ARGUMENT);
  EXPECT_EQ(prepare(nullptr), HARROW_BAD_ARGUMENT);
  ASSERT_EQ(prepare("count"), HARROW_OK);
  EXPECT_EQ(run("a", nullptr, "i"), HARROW_BAD_COLUMN_TYPE);
  EXPECT_EQ(result_.release, nullptr);
}

TEST_F(CInterface, ALimitAndALackOfMemoryHaveTheirStatus) {
  const harrow_compile_options options{.size = sizeof options, .max_steps = 50};
  ASSERT_EQ(harrow_compile(text_of(R"((a+)\1[bc])"), &options, &pattern_), HARROW_OK);
  ASSERT_EQ(prepare("count"), HARROW_OK);
  EXPECT_EQ(run(std::string(301, 'a') + "xab"), HARROW_PAST_LIMIT);
  const harrow_run_options no_memory{
      .size = sizeof no_memory,
      .allocate = [](void*, std::size_t) -> void* { return nullptr; },
      .free = [](void*, void*, std::size_t) {}};
  EXPECT_EQ(run("aab", &no_memory), HARROW_OUT_OF_MEMORY);
  ASSERT_EQ(run("aab"), HARROW_OK);
  EXPECT_EQ(integer(), 1);
}

TEST_F(CInterface, ALongCallCanBeCancelled) {
  const harrow_compile_options options{.size = sizeof options, .max_steps = UINT64_MAX / 2};
  ASSERT_EQ(harrow_compile(text_of(R"((a*)(a*)(a*)b\1\2\3$)"), &options, &pattern_), HARROW_OK);
  ASSERT_EQ(prepare("count"), HARROW_OK);
  const harrow_run_options cancels{.size = sizeof cancels, .is_cancelled = [](void*) { return 1; }};
  EXPECT_EQ(run(std::string(5000, 'a') + "b" + std::string(6000, 'a'), &cancels), HARROW_CANCELLED);
}

TEST_F(CInterface, TakesOptionsOfEarlierAndLaterHeaders) {
  struct {
    harrow_compile_options known;
    std::uint64_t unknown;
  } later{.known = {.size = sizeof later}, .unknown = 1};
  EXPECT_EQ(harrow_compile(text_of("a"), &later.known, &pattern_), HARROW_BAD_ARGUMENT);
  later.unknown = 0;
  ASSERT_EQ(harrow_compile(text_of("a"), &later.known, &pattern_), HARROW_OK);
  harrow_pattern_free(pattern_);
  const harrow_compile_options earlier{.size = sizeof(std::size_t), .dialect = "never read"};
  EXPECT_EQ(harrow_compile(text_of("a"), &earlier, &pattern_), HARROW_OK);
}

}  // namespace
