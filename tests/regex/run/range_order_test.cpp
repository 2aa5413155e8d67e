#include "regex/run/range_order.hpp"

#include <gmock/gmock.h>

#include <latch>
#include <vector>

#include "regex/matches/match_error.hpp"

namespace harrow::regex {
namespace {

constexpr std::size_t kRanges = 1000;

std::vector<columns::RowRange> ranges_with_a_giant_at(std::size_t giant) {
  std::vector<columns::RowRange> ranges;
  ranges.reserve(kRanges);
  for (std::size_t i = 0; i < kRanges; ++i)
    ranges.push_back({i, i + 1, std::size_t{i == giant ? 64U << 20 : 512U << 10}});
  return ranges;
}

class AGiantRow : public testing::TestWithParam<std::size_t> {};

TEST_P(AGiantRow, RunsBesideAllTheOthers) {
  std::latch giant_began(1);
  std::latch others_ended(kRanges - 1);
  run_ranges(ranges_with_a_giant_at(GetParam()), 2, [&](std::size_t i) {
    (i == GetParam() ? giant_began : others_ended).count_down();
    (i == GetParam() ? others_ended : giant_began).wait();
  });
  EXPECT_TRUE(others_ended.try_wait());
}

TEST_P(AGiantRow, DoesNotChangeWhichRowAnErrorNames) {
  const auto fail = [](std::size_t i) {
    if (i == GetParam() || i >= 300) throw RowError(MatchError::kOutOfSteps, i);
  };
  EXPECT_THAT([&] { run_ranges(ranges_with_a_giant_at(GetParam()), 3, fail); },
              testing::Throws<RowError>(
                  testing::Field(&RowError::row, std::min<std::size_t>(GetParam(), 300))));
}

INSTANTIATE_TEST_SUITE_P(At, AGiantRow, testing::Values(0, 500, kRanges - 1));

}  // namespace
}  // namespace harrow::regex
