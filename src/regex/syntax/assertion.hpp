// Anchors and word boundaries. Each is a function of the two characters beside a position, so
// every matcher evaluates them by the one rule in `holds`.
#pragma once

#include <cstdint>

#include "base/plain_text.hpp"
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

/// Its place in `kExtendedBreaks`, which device code cannot read.
constexpr std::uint32_t extended_break_index(char32_t line_break) {
  return (line_break > '\n') + (line_break > '\r') + (line_break > 0x85) + (line_break > 0x2028);
}

constexpr bool is_line_break(char32_t point, Newlines newlines) {
  return point == '\n' || (newlines == Newlines::kExtended &&
                           (point == '\r' || point == 0x85 || point == 0x2028 || point == 0x2029));
}

constexpr Neighbour describe_ascii(char32_t point, Newlines newlines) {
  if ((point | 32) - 'a' < 26 || point - '0' < 10 || point == '_') return kWord | kAsciiWord;
  if (point == '\n') return kLineBreak | kLineFeed;
  return is_line_break(point, newlines) ? kLineBreak | kCarriageReturn : 0;
}

CharSet line_break_set(Newlines newlines);
/// `word` may be null.
Neighbour describe_neighbour(char32_t point, Newlines newlines, const CharClass* word);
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

/// Where the line break that closes the row starts, or the row's end if there is none.
template <class Text>
HARROW_INLINE std::uint32_t closing_break(const Text& text, Newlines newlines) {
  if (text.size == 0) return 0;
  const Character last = character_before(text, text.size);
  if (!is_line_break(last.point, newlines)) return text.size;
  const bool is_crlf = newlines == Newlines::kExtended && last.point == '\n' && text.size > 1 &&
                       text[text.size - 2] == '\r';
  return text.size - last.length - (is_crlf ? 1 : 0);
}

inline const std::uint8_t* closing_break(const std::uint8_t* begin, const std::uint8_t* end,
                                         Newlines newlines) {
  return begin + closing_break(PlainText{begin, static_cast<std::uint32_t>(end - begin)}, newlines);
}

/// Evaluates an assertion at a character boundary of the row `[begin, end)`.
bool holds_at(Assertion assertion, Newlines newlines, const CharClass* word,
              const std::uint8_t* begin, const std::uint8_t* at, const std::uint8_t* end);

}  // namespace harrow::regex
