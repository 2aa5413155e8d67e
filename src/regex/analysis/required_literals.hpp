#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "regex/syntax/tree.hpp"

namespace harrow::regex {

/// Accepts the bytes for which `(byte & mask) == value`: one byte, or both cases of a letter.
struct ByteTest {
  std::uint8_t mask = 0;
  std::uint8_t value = 0;

  constexpr bool accepts(unsigned byte) const { return (byte & mask) == value; }
  double frequency() const;
  auto operator<=>(const ByteTest&) const = default;
};

using Literal = std::vector<ByteTest>;

inline constexpr std::size_t kLongestLiteral = 64;

struct LiteralSet {
  std::vector<Literal> literals;
  /// Odd spellings that ignoring case allows, such as the Kelvin sign for `k`. They are longer than
  /// the usual ones, so they are left out of `literals` and looked for on their own.
  CharSet odd_characters;
  /// Whether whatever passes a literal's tests is a match.
  bool exact = true;
  /// Whether every match without an odd character begins with one. Set only in the final answer.
  bool begins_match = false;
};

/// Every match contains one of the literals, or one of the odd characters.
std::optional<LiteralSet> find_required_literals(const Node& root, const ClassTable& classes);

}  // namespace harrow::regex
