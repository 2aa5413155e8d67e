// The literals that a pattern cannot match without: for its own prefilter, and for a set's.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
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

/// Atoms are literals with ASCII letters in lower case. A row passes a clause if it has any of
/// them.
using Clause = std::vector<std::string>;

inline constexpr std::size_t kLongestAtom = 16;

constexpr std::uint8_t fold_byte(std::uint8_t byte) {
  return byte >= 'A' && byte <= 'Z' ? byte + 32 : byte;
}

/// What ignoring case takes for i, s and k beyond ASCII. Atoms leave them out, to stay few.
inline constexpr char32_t kOddSpellings[] = {0x130, 0x131, 0x17F, 0x212A};

struct RequiredAtoms {
  /// Each row with a match passes all of these, the most telling first...
  std::vector<Clause> clauses;
  /// ...or, if this is set, has one of `kOddSpellings`.
  bool has_odd_spellings = false;
};

RequiredAtoms find_required_atoms(const Syntax& syntax);

}  // namespace harrow::regex
