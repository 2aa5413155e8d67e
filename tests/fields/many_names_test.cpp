// These are past their time if each name is looked for in a list.
#include <gmock/gmock.h>

#include <ctime>

#include "fields/grok_expansion.hpp"
#include "regex/syntax/replacement.hpp"

namespace harrow {
namespace {

constexpr std::size_t kNames = 80'000;
constexpr std::clock_t kMostTime = 4 * CLOCKS_PER_SEC;

std::string name_of(std::size_t number) { return std::string("a").append(std::to_string(number)); }

TEST(ManyNames, InAGrokPatternExpandQuickly) {
  std::string pattern;
  for (std::size_t i = 0; i < kNames; ++i) pattern += "(?<" + name_of(i) + ">)";
  const std::clock_t start = std::clock();
  EXPECT_EQ(fields::expand_grok(pattern, {}).fields.size(), kNames);
  EXPECT_LT(std::clock() - start, kMostTime);
}

TEST(ManyNames, InATemplateAreFoundQuickly) {
  std::vector<std::string> names;
  std::string text;
  for (std::size_t i = 0; i < kNames; ++i) text += "\\g<" + names.emplace_back(name_of(i)) + ">";
  const std::clock_t start = std::clock();
  EXPECT_EQ(regex::parse_replacement(text, names).groups.back(), kNames);
  EXPECT_LT(std::clock() - start, kMostTime);
}

}  // namespace
}  // namespace harrow
