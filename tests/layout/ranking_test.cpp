#include "harrow/layout/ranking.hpp"

#include <gmock/gmock.h>

#include <sstream>

#include "records.hpp"

namespace harrow::layout::test {
namespace {

TEST(Ranking, EachCallHasFreshRecordsAndTheFastestIsPrintedFirst) {
  auto bodies = allocate<Body, AoS>(20);
  fill(bodies, body_for);
  std::vector<std::size_t> blocks_seen;
  const auto kernel = [&]<class Records>(Records records) {
    EXPECT_EQ(count_correct(records, body_for), 20);
    blocks_seen.push_back(Records::Mapping::kBlocks);
    return records[0].id = -1;
  };
  std::ostringstream out;
  const auto ranking = rank_layouts<SoA, AoSoA<4>>(bodies, kernel, {.rounds = 2, .out = &out});
  EXPECT_THAT(blocks_seen, testing::ElementsAre(3, 1, 3, 1));
  ASSERT_EQ(ranking.size(), 2);
  EXPECT_LE(ranking[0].seconds, ranking[1].seconds);
  EXPECT_THAT((std::vector{ranking[0].layout, ranking[1].layout}),
              testing::UnorderedElementsAre("SoA", "AoSoA<4>"));
  EXPECT_THAT(out.str(), testing::MatchesRegex(".* 1.00x  " + ranking[0].layout + "\n.*x  " +
                                               ranking[1].layout + "\n"));
}

}  // namespace
}  // namespace harrow::layout::test
