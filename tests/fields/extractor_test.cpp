#include <gmock/gmock.h>

#include "harrow/regex/grok.hpp"

namespace harrow {
namespace {

using testing::ElementsAre;

constexpr std::int32_t kOffsets[] = {0, 6, 7, 14};
constexpr std::string_view kText = "rye=12-oat=300";

TEST(Extractor, GivesTextAndValues) {
  const Records records =
      Grok().compile("%{WORD:crop}=%{INT:kilos:int16}").extract({kOffsets, kText});
  EXPECT_TRUE(records.matches.is_null(1));
  EXPECT_EQ(std::get<Array>(records.columns[0]).text(2), "oat");
  const auto& kilos = std::get<Values>(records.columns[1]);
  EXPECT_THAT(kilos.as<std::int16_t>(), ElementsAre(12, 0, 300));
  EXPECT_TRUE(kilos.is_null(1));
  EXPECT_THROW(kilos.as<std::int64_t>(), Error);
  EXPECT_THROW(kilos.is_null(3), std::out_of_range);
}

TEST(Extractor, NamesOrCountsTheRowsThatDoNotConvert) {
  Extractor extractor(Pattern(R"((\d+))"));
  extractor.set_types("1:int8");
  EXPECT_THAT([&] { extractor.extract({kOffsets, kText}); },
              testing::Throws<ConversionError>(testing::Property(&ConversionError::row, 2)));
  const Records records = extractor.extract({kOffsets, kText}, OnError::kNull);
  EXPECT_EQ(std::get<Values>(records.columns[0]).failures(), 1U);
}

}  // namespace
}  // namespace harrow
