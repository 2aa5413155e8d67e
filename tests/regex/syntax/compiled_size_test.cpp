// Automata are built in mid-call and unchecked, so the parser's figure must cover them all.
#include "regex/syntax/compiled_size.hpp"

#include <gtest/gtest.h>

#include <random>

#include "regex/meta/plan.hpp"

namespace harrow::regex {
namespace {

std::string random_pattern(std::mt19937& random, int depth) {
  const auto pick = [&](const std::vector<std::string>& all) { return all[random() % all.size()]; };
  std::string text;
  for (std::size_t items = 1 + random() % 3; items > 0; --items) {
    if (depth == 0 || random() % 3 == 0) {
      text += pick({"a", "b?", "c*", "^", "ab", "d*+", "|", "|"});
      continue;
    }
    text += pick({"(", "(?:", "(?:", "(?=", "(?<=", "(?>"});
    text += random_pattern(random, depth - 1);
    text += pick({")", ")*", ")+", ")?", ")*?", "){3}", "){2,}", "){1,4}"});
  }
  return text;
}

TEST(CompiledSize, CoversEveryAutomatonOfAPattern) {
  constexpr std::size_t kBytesPerInstruction = 64;
  constexpr std::size_t kAnchorsAndEnds = 5;
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    const Program program(random_pattern(random, 4), Dialect::kPython, 0, {});
    const Syntax& syntax = program.syntax();
    const std::size_t counted =
        (compiled_size(syntax) - syntax.classes.memory_bytes()) / kBytesPerInstruction;
    for (const Form form : {Form::kWithGroups, Form::kWithoutGroups, Form::kAnywhere,
                            Form::kAtStart, Form::kWholeRow}) {
      for (const Direction direction : {Direction::kForward, Direction::kBackward}) {
        ASSERT_LE(program.plan(form).nfa(direction).instructions.size(), counted + kAnchorsAndEnds)
            << program.pattern();
      }
    }
  }
}

}  // namespace
}  // namespace harrow::regex
