#include "regex/syntax/assertion.hpp"

#include <array>

namespace harrow::regex {
namespace {

constexpr std::array<Neighbour, 128> ascii_neighbours(Newlines newlines) {
  std::array<Neighbour, 128> table{};
  for (char32_t c = 0; c < 128; ++c) table[c] = describe_ascii(c, newlines);
  return table;
}

constexpr std::array kAsciiNeighbours = {ascii_neighbours(Newlines::kLineFeed),
                                         ascii_neighbours(Newlines::kExtended)};

}  // namespace

CharSet line_break_set(Newlines newlines) {
  CharSet breaks;
  for (const char32_t point : kExtendedBreaks) {
    if (is_line_break(point, newlines)) breaks = breaks | CharSet::of(point);
  }
  return breaks;
}

Neighbour describe_neighbour(char32_t point, Newlines newlines, const CharClass* word) {
  if (point < 0x80) return kAsciiNeighbours[static_cast<std::size_t>(newlines)][point];
  if (word != nullptr && word->contains(point)) return kWord;
  return is_line_break(point, newlines) ? kLineBreak : 0;
}

Neighbour neighbour_parts(Assertion assertion) {
  constexpr Neighbour kLineParts = kEdge | kLineBreak | kCarriageReturn | kLineFeed;
  switch (assertion) {
    case Assertion::kTextStart:
    case Assertion::kTextEnd: return kEdge;
    case Assertion::kLastLineEnd: return kLineParts | kClosesText;
    case Assertion::kLineStart:
    case Assertion::kLineEnd: return kLineParts;
    case Assertion::kWordBoundary:
    case Assertion::kNotWordBoundary: return kEdge | kWord;
    case Assertion::kAsciiWordBoundary:
    case Assertion::kNotAsciiWordBoundary: return kEdge | kAsciiWord;
  }
  return 0;
}

bool holds_at(Assertion assertion, Newlines newlines, const CharClass* word,
              const std::uint8_t* begin, const std::uint8_t* at, const std::uint8_t* end) {
  const Neighbour left =
      at == begin ? kEdge : describe_neighbour(decode_before(begin, at).point, newlines, word);
  Neighbour right = at == end ? kEdge : describe_neighbour(decode(at, end).point, newlines, word);
  if ((right & kLineBreak) != 0 && at == closing_break(begin, end, newlines)) right |= kClosesText;
  return holds(assertion, left, right);
}

}  // namespace harrow::regex
