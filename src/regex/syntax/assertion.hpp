// Anchors and word boundaries. Each is a function of the two characters beside a position, so
// every matcher evaluates them by the one rule in `holds`.
#pragma once

#include <cstdint>

#include "regex/syntax/unicode.hpp"

namespace harrow::regex {

enum class Assertion : std::uint8_t {
  kTextStart,
  kTextEnd,
  kLastLineEnd,  // the text's end, or before a line end that closes the text
  kLineStart,
  kLineEnd,
  kWordBoundary,
  kNotWordBoundary,
  kAsciiWordBoundary,
  kNotAsciiWordBoundary,
};

/// What ends a line: LF alone, or CR, CRLF, NEL, LS and PS too.
enum class Newlines : std::uint8_t { kLineFeed, kExtended };

/// What assertions can tell about the character on one side of a position.
using Neighbour = std::uint8_t;
inline constexpr Neighbour kEdge = 1;  // there is no character
inline constexpr Neighbour kWord = 2;
inline constexpr Neighbour kAsciiWord = 4;
inline constexpr Neighbour kLineBreak = 8;
inline constexpr Neighbour kCarriageReturn = 16;  // as a line break only
inline constexpr Neighbour kLineFeed = 32;
inline constexpr Neighbour kClosesText = 64;  // the start of a line break that ends the text

inline constexpr char32_t kExtendedBreaks[] = {'\n', '\r', 0x85, 0x2028, 0x2029};

CharSet line_break_set(Newlines newlines);
Neighbour describe_neighbour(char32_t point, Newlines newlines);
/// The parts of a `Neighbour` that this assertion looks at.
Neighbour neighbour_parts(Assertion assertion);

constexpr bool holds(Assertion assertion, Neighbour left, Neighbour right) {
  const bool inside_crlf = (left & kCarriageReturn) != 0 && (right & kLineFeed) != 0;
  const bool empty_text = (left & right & kEdge) != 0;
  switch (assertion) {
    case Assertion::kTextStart: return (left & kEdge) != 0;
    case Assertion::kTextEnd: return (right & kEdge) != 0;
    case Assertion::kLastLineEnd: return (right & (kEdge | kClosesText)) != 0 && !inside_crlf;
    case Assertion::kLineStart: return (left & (kEdge | kLineBreak)) != 0 && !inside_crlf;
    case Assertion::kLineEnd: return (right & (kEdge | kLineBreak)) != 0 && !inside_crlf;
    case Assertion::kWordBoundary: return ((left ^ right) & kWord) != 0;
    case Assertion::kNotWordBoundary: return ((left ^ right) & kWord) == 0 && !empty_text;
    case Assertion::kAsciiWordBoundary: return ((left ^ right) & kAsciiWord) != 0;
    case Assertion::kNotAsciiWordBoundary: return ((left ^ right) & kAsciiWord) == 0 && !empty_text;
  }
  return false;
}

/// Where the line break that closes the row starts, or `end` if there is none.
const std::uint8_t* closing_break(const std::uint8_t* begin, const std::uint8_t* end,
                                  Newlines newlines);

/// Evaluates an assertion at a character boundary of the row `[begin, end)`.
bool holds_at(Assertion assertion, Newlines newlines, const std::uint8_t* begin,
              const std::uint8_t* at, const std::uint8_t* end);

}  // namespace harrow::regex
