#pragma once

#include <string>
#include <vector>

#include "regex/syntax/tree.hpp"

namespace harrow::regex {

/// Atoms are literals with ASCII letters in lower case. A row passes a clause if it has any of
/// them.
using Clause = std::vector<std::string>;

inline constexpr std::size_t kLongestAtom = 16;

constexpr std::uint8_t fold_byte(std::uint8_t byte) {
  return byte >= 'A' && byte <= 'Z' ? byte + 32 : byte;
}

struct RequiredAtoms {
  /// Each row with a match passes all of these, the most telling first...
  std::vector<Clause> clauses;
  /// ...or, if this is set, has one of `kOddSpellings`.
  bool has_odd_spellings = false;
};

/// What ignoring case takes for i, s and k beyond ASCII. Atoms leave them out, to stay few.
inline constexpr char32_t kOddSpellings[] = {0x130, 0x131, 0x17F, 0x212A};

RequiredAtoms find_required_atoms(const Syntax& syntax);

}  // namespace harrow::regex
