#include "harrow/regex/pattern.hpp"

#include <gmock/gmock.h>

#include <thread>

#include "harrow/regex/pattern_set.hpp"
#include "support/arrays.hpp"

namespace harrow::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Pattern, SpeaksEachDialect) {
  const Rows rows({"baé"});
  const Column column = rows.column();
  EXPECT_EQ(show(Pattern("(a*)").replace(column, R"(<\1>)")), "['<>b<a><>é<>']");
  EXPECT_EQ(show(Pattern("(a*)", Dialect::kRe2).replace(column, R"(<\0>)")), "['<>b<a>é<>']");
  EXPECT_EQ(show(Pattern(R"(\w+)", Dialect::kRust).replace(column, "<$0>")), "['<baé>']");
  EXPECT_EQ(show(Pattern(R"(\w+)", Dialect::kJava).replace(column, "<$0>")), "['<ba>é']");
  EXPECT_EQ(Pattern("a", parse_dialect("java")).dialect(), Dialect::kJava);
  EXPECT_THAT([] { PatternSet({{"a"}, {"b", 0, Dialect::kRust}}); },
              ThrowsMessage<Error>(HasSubstr("a set has one dialect")));
}

TEST(Pattern, RunsEveryOperation) {
  const Rows rows({"é=1, b=22", "", "c="});
  const Column column = rows.column();
  const Pattern pattern(R"((?P<key>\w)=(\d+)?)");
  EXPECT_EQ(show(pattern.contains(column)), "[true false true]");
  EXPECT_EQ(show(pattern.match(column)), "[true false true]");
  EXPECT_EQ(show(pattern.fullmatch(column)), "[false false true]");
  EXPECT_EQ(show(pattern.count(column)), "[2 0 1]");
  EXPECT_EQ(show(Pattern("=").find(column)), "[1 -1 1]");
  EXPECT_EQ(show(pattern.findall(column)),
            "[[{key:'é' 2:'1'} {key:'b' 2:'22'}] [] [{key:'c' 2:''}]]");
  EXPECT_EQ(show(pattern.extract(column)), "[{key:'é' 2:'1'} null {key:'c' 2:null}]");
  EXPECT_EQ(show(pattern.extract_all(column, {{2, "key"}})),
            "[[{2:'1' key:'é'} {2:'22' key:'b'}] [] [{2:null key:'c'}]]");
  EXPECT_EQ(show(Pattern("b(x)?").spans(column)), "[[[{start:5 end:6} null]] [] []]");
  EXPECT_EQ(show(pattern.replace(column, R"(\2:\g<key>)", {.count = 1})), "['1:é, b=22' '' ':c']");
  EXPECT_EQ(show(Pattern("=").split(column, {.maxsplit = 1})), "[['é' '1, b=22'] [''] ['c' '']]");
  EXPECT_EQ(show(Pattern("=").rsplit(column, {.maxsplit = 1, .expand = true})),
            "[{0:'é=1, b' 1:'22'} {0:'' 1:null} {0:'c' 1:''}]");
}

TEST(Pattern, ReportsWhereItIsWrong) {
  try {
    const Pattern pattern("é(b");
    FAIL() << "accepted " << pattern.pattern();
  } catch (const PatternError& error) {
    EXPECT_EQ(error.position(), 1U);
    EXPECT_STREQ(error.what(), "expected ')' to close this group at position 1\n  é(b\n   ^");
  }
  EXPECT_THAT([] { Pattern("a\xFF"); }, ThrowsMessage<PatternError>(HasSubstr("valid UTF-8")));
  EXPECT_THROW(Pattern("(?:ab){100}", 0, {.compiled_bytes = 1000}), LimitError);
}

TEST(Pattern, IsSharedByThreads) {
  const Rows rows(std::vector<std::string>(30'000, "one two, three é4"));
  const Pattern pattern(R"((?:\w+|)*,|\d)");
  const std::string expected = show(Pattern(pattern.pattern()).findall(rows.column()));
  std::vector<std::string> results(6);
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (std::string& result : results) {
      threads.emplace_back([&] { result = show(pattern.findall(rows.column())); });
    }
  }
  EXPECT_THAT(expected, testing::StartsWith("[['two,' '4'] ['two,' '4']"));
  EXPECT_EQ(std::ranges::count(results, expected), 6);
}

TEST(Array, RefusesABadAccess) {
  const Rows rows({"a"});
  const Array result = Pattern("a").contains(rows.column());
  EXPECT_THROW(result.boolean(1), std::out_of_range);
  EXPECT_THROW(result.child(0), std::out_of_range);
  EXPECT_THROW(result.text(0), Error);
}

}  // namespace
}  // namespace harrow::test
