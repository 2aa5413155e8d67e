#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "harrow/layout/algorithm.hpp"
#include "harrow/layout/array.hpp"
#include "harrow/layout/mapping/bit_packed.hpp"
#include "harrow/layout/svg.hpp"
#include "records.hpp"

namespace harrow::layout::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Names, FollowTheNesting) {
  EXPECT_THAT(leaf_names<Shape>(), ElementsAre("visible", "area", "kind", "corners[].x",
                                               "corners[].y", "colour[]", "id"));
  EXPECT_THAT(leaf_names<int>(), ElementsAre("value"));
}

TEST(CountAccesses, CountsOnlyTheFieldsThatAreUsed) {
  auto bodies = allocate<Body, CountAccesses<AoSoA<4>>>(10);
  fill(bodies, body_for);
  reset_counters(bodies);
  for_each(bodies, [](auto body) { body.energy += body.mass * body.mass; });
  EXPECT_THAT(access_counts(bodies),
              ElementsAre(AccessCount{"mass", 20, 0}, AccessCount{"id", 0, 0},
                          AccessCount{"energy", 10, 10}));
}

TEST(HeatMap, CountsEachCellThatAnAccessTouches) {
  auto bodies = allocate<Body, HeatMap<AoS, 4>>(2);
  bodies[0].id = 1;
  bodies[1].energy += 1;
  EXPECT_THAT(heat(bodies).blocks, ElementsAre(ElementsAre(0, 1, 0, 0, 0, 0, 2, 2)));
  const std::string svg = heat_map_svg(heat(bodies));
  EXPECT_THAT(svg, HasSubstr("<title>byte 24: 2</title>"));
  EXPECT_THAT(svg, testing::Not(HasSubstr("byte 8:")));
}

TEST(Picture, DrawsEachValueWhereItLies) {
  // A row is 832 wide and begins at 72: 13 for each byte.
  EXPECT_THAT(
      (layout_svg<Shape, AoS>(1)),
      testing::ContainsRegex(R"(x="436" y="6" width="52"[^>]*><title>\[0\] corners\[1\].x<)"));
}

TEST(Picture, BreaksAValueAtTheEndOfARow) {
  const std::string svg = layout_svg<int, BitPackedInts<12>>(2, {.row_bytes = 2});
  EXPECT_THAT(svg, testing::ContainsRegex(R"(x="696" y="6" width="208"[^>]*><title>\[1\])"));
  EXPECT_THAT(svg, testing::ContainsRegex(R"(x="72" y="28" width="416"[^>]*><title>\[1\])"));
  EXPECT_THROW((layout_svg<int, AoS>(1, {.row_bytes = 0})), std::invalid_argument);
}

TEST(Picture, KeepsItsTitleText) {
  EXPECT_THAT((layout_svg<int, AoS>(1, {.title = "</text><script>&\x01"})),
              HasSubstr(">&lt;/text&gt;&lt;script&gt;&amp; </text>"));
}

}  // namespace
}  // namespace harrow::layout::test
