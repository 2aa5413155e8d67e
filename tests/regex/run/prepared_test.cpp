#include "harrow/regex/prepared.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <cstdlib>

#include "support/arrays.hpp"

namespace harrow::test {
namespace {

struct CountingAllocator final : Allocator {
  void* allocate(std::size_t bytes) const noexcept override {
    if (held + bytes > room) return nullptr;
    held += bytes;
    return std::aligned_alloc(64, (bytes + 63) / 64 * 64);
  }
  void free(void* data, std::size_t bytes) const noexcept override {
    held -= bytes;
    std::free(data);
  }

  std::size_t room = SIZE_MAX;
  mutable std::atomic<std::size_t> held = 0;
};

TEST(Prepared, OutlivesItsPatternAndRunsColumnAfterColumn) {
  const Prepared swap(Pattern(R"((\w)=(\d))"),
                      {.operation = "replace", .replacements = {R"(\2=\1)"}, .most = 1});
  EXPECT_EQ(show(swap.run(Rows({"a=1 b=2", ""}).column())), "['1=a b=2' '']");
  EXPECT_EQ(show(swap.run(Rows({"é=3"}).column(), {.threads = 1})), "['3=é']");
  EXPECT_THROW(Prepared(Pattern("a"), {.operation = "grep"}), Error);
}

TEST(Prepared, TakesTheResultFromTheCallersAllocator) {
  const Rows rows(std::vector<std::string>(100'000, "some words in a row"));
  const Prepared split(Pattern(" "), {.operation = "split"});
  const auto allocator = std::make_shared<CountingAllocator>();
  for (const std::size_t threads : {1, 3}) {
    {
      const Array words = split.run(rows.column(), {threads, allocator});
      EXPECT_EQ(show(words, 99'999), "['some' 'words' 'in' 'a' 'row']");
      EXPECT_GT(allocator->held, 1'500'000U);
    }
    EXPECT_EQ(allocator->held, 0U);
  }
  allocator->room = 100'000;
  EXPECT_THROW(split.run(rows.column(), {2, allocator}), std::bad_alloc);
  EXPECT_EQ(allocator->held, 0U);
  EXPECT_EQ(show(split.run(Rows({"a b"}).column())), "[['a' 'b']]");
}

TEST(PreparedByRow, GivesEachRowItsOwnPattern) {
  const PreparedByRow count({.operation = "count"}, Dialect::kRe2);
  const Rows rows({"aab", "aab", "é1", "aab"});
  EXPECT_EQ(show(count.run(rows.column(), Rows({"a", "b", R"(\w)", "a"}).column())), "[2 1 1 2]");
  EXPECT_THAT([&] { count.run(rows.column(), Rows({"a", "a", "(", "a"}).column()); },
              testing::ThrowsMessage<PatternError>(testing::StartsWith("row 2: ")));
}

}  // namespace
}  // namespace harrow::test
