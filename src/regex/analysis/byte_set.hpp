#pragma once

#include <array>
#include <cstdint>

#include "regex/syntax/char_class.hpp"

namespace harrow::regex {

/// 128 byte values in the form that one SIMD shuffle looks up: the low nibble picks the entry, and
/// bits 4 to 6 pick its bit. It describes either the ASCII bytes or those above them.
struct ShuftiTable {
  alignas(16) std::array<std::uint8_t, 16> entries{};

  void add(unsigned byte) { entries[byte & 15] |= 1U << (byte >> 4 & 7); }
  bool has(unsigned byte) const { return (entries[byte & 15] >> (byte >> 4 & 7) & 1) != 0; }
  static ShuftiTable of(const AsciiBits& bits) {
    ShuftiTable table;
    for (unsigned byte = 0; byte < 128; ++byte) {
      if (has_bit(bits.data(), byte)) table.add(byte);
    }
    return table;
  }
};

/// The bytes that a character can start with. All those beyond ASCII count as one.
struct FirstBytes {
  AsciiBits ascii{};
  bool non_ascii = false;

  static FirstBytes of(const CharClass& set) { return {set.ascii(), !set.set().is_ascii()}; }
  static FirstBytes all() { return {{~std::uint64_t{0}, ~std::uint64_t{0}}, true}; }

  constexpr bool has(std::uint8_t byte) const {
    return byte < 0x80 ? has_bit(ascii.data(), byte) : non_ascii;
  }
  FirstBytes operator&(const FirstBytes& other) const {
    return {{ascii[0] & other.ascii[0], ascii[1] & other.ascii[1]}, non_ascii && other.non_ascii};
  }
  FirstBytes operator|(const FirstBytes& other) const {
    return {{ascii[0] | other.ascii[0], ascii[1] | other.ascii[1]}, non_ascii || other.non_ascii};
  }
};

/// Bytes that a SIMD scan stops at. A table has no byte above ASCII, so to stop at those too it
/// lists the bytes to pass instead.
struct StopBytes {
  ShuftiTable table;
  bool is_inverted = false;

  static StopBytes of(const FirstBytes& bytes) {
    const AsciiBits others{~bytes.ascii[0], ~bytes.ascii[1]};
    return {ShuftiTable::of(bytes.non_ascii ? others : bytes.ascii), bytes.non_ascii};
  }
};

}  // namespace harrow::regex
