#include "base/buffer.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

namespace harrow::columns {
namespace {

// The first buffer grows by moving its pages. The second finds the block that the first gave back.
TEST(Buffer, KeepsItsItemsAsItGrows) {
  constexpr std::uint32_t kItems = 6'000'000;
  constexpr std::uint32_t kItemsAtOnce = 1000;
  release_kept_blocks();
  for (const std::uint32_t first : {0, 7}) {
    Buffer<std::uint32_t> buffer;
    while (buffer.size() < kItems) {
      const std::uint32_t next = first + buffer.size();
      std::uint32_t* items = buffer.extend(kItemsAtOnce);
      std::iota(items, items + kItemsAtOnce, next);
    }
    EXPECT_EQ(buffer[0], first);
    EXPECT_EQ(std::ranges::adjacent_find(buffer, [](auto a, auto b) { return a + 1 != b; }),
              buffer.end());
  }
}

TEST(Buffer, IsUnchangedIfItCannotGrow) {
  Buffer<char> buffer;
  buffer.assign(3 << 20, 'x');
  EXPECT_THROW(buffer.reserve(SIZE_MAX / 2), std::bad_alloc);
  EXPECT_EQ(std::ranges::count(buffer, 'x'), 3 << 20);
}

}  // namespace
}  // namespace harrow::columns
