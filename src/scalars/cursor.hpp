// This folder turns text into numbers and times, on the host and on a device alike. So it uses none
// of the standard library's parsers.
#pragma once

#include <cstdint>

#include "harrow/layout/portability.hpp"

namespace harrow::scalars {

HARROW_INLINE constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

HARROW_INLINE constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

HARROW_INLINE constexpr char ascii_lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c;
}

HARROW_INLINE constexpr bool is_letter(char c) {
  return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z';
}

/// What is left of a text. Each `take` says whether its part was at the front, in any case.
struct Cursor {
  const char* at;
  const char* end;

  HARROW_INLINE bool is_done() const { return at == end; }
  HARROW_INLINE bool at_digit() const { return at != end && is_digit(*at); }
  HARROW_INLINE bool at_letter() const { return at != end && is_letter(*at); }

  HARROW_INLINE Cursor trimmed() const {
    Cursor rest = *this;
    rest.take_spaces();
    while (!rest.is_done() && is_space(rest.end[-1])) --rest.end;
    return rest;
  }

  HARROW_INLINE bool take(char c) {
    if (at == end || ascii_lower(*at) != ascii_lower(c)) return false;
    ++at;
    return true;
  }

  /// The word ends at a space or a NUL, or after `most` letters.
  HARROW_INLINE bool take_word(const char* word, int most = INT32_MAX) {
    Cursor rest = *this;
    for (int i = 0; i < most && word[i] > ' '; ++i) {
      if (!rest.take(word[i])) return false;
    }
    at = rest.at;
    return true;
  }

  HARROW_INLINE bool take_spaces() {
    const char* before = at;
    while (at != end && is_space(*at)) ++at;
    return at != before;
  }

  /// Returns whether it is a minus.
  HARROW_INLINE bool take_sign() { return !take('+') && take('-'); }

  HARROW_INLINE bool take_number(int least_digits, int most_digits, int& number) {
    int digits = 0;
    for (number = 0; digits < most_digits && at_digit(); ++digits) number = number * 10 + digit();
    return digits >= least_digits;
  }

  /// Any number of digits but none, if their value is at most `most`.
  HARROW_INLINE bool take_natural(std::uint64_t most, std::uint64_t& number) {
    if (!at_digit()) return false;
    for (number = 0; at_digit();) {
      const std::uint64_t next = digit();
      if (number > UINT64_MAX / 10 || number * 10 > UINT64_MAX - next) return false;
      number = number * 10 + next;
    }
    return number <= most;
  }

  /// Takes one, which must be there.
  HARROW_INLINE int digit() { return *at++ - '0'; }
};

/// In a list of words that each end with a space.
HARROW_INLINE const char* next_word(const char* word) {
  while (*word != ' ') ++word;
  return word + 1;
}

}  // namespace harrow::scalars
