// The parser, and the plans that `explain` builds from what it accepts.
// Input: flags, the operation and the dialect, then the pattern.
#include "harrow/regex/pattern_set.hpp"
#include "target.hpp"

void harrow::fuzz::fuzz_one(Input input) {
  constexpr std::string_view kOperations[] = {"contains", "match",   "fullmatch", "count",
                                              "find",     "findall", "spans",     "split"};
  Flags flags = input.flags();
  const std::uint8_t choice = input.option();
  const auto dialect = static_cast<Dialect>(choice / 32 % 4);
  if (dialect != Dialect::kPython) flags &= kIgnoreCase | kMultiline | kDotAll;
  const std::string_view text = input.rest();

  is_accepted([&] {
    try {
      const Pattern pattern(text, dialect, flags, kLimits);
      const Device device = (choice & 24) == 8 ? Device::kSimulated : Device::kCpu;
      require_printable(pattern.explain(kOperations[choice % 8], device));
    } catch (const PatternError& error) {
      require(error.position() <= text.size(), "an error's position is in the pattern");
      throw;
    }
    if ((choice & 24) != 16) return;
    try {
      require_printable(
          PatternSet({{std::string(text), flags, dialect}, {"a+b", 0, dialect}}, kLimits)
              .explain());
    } catch (const PatternError&) {
      require(false, "a set takes a pattern that is well formed alone");
    }
  });
}
