// UTF-8 as Harrow reads it: a byte that is not part of a valid sequence is one character.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "harrow/layout/portability.hpp"

namespace harrow {

inline constexpr char32_t kMaxCodePoint = 0x10FFFF;
/// Stands for any invalid byte. Only complements of sets contain it.
inline constexpr char32_t kInvalidByte = kMaxCodePoint + 1;

struct Character {
  char32_t point;
  std::uint32_t length;
};

constexpr bool is_continuation(std::uint8_t byte) { return (byte & 0xC0) == 0x80; }

constexpr bool is_surrogate(char32_t point) { return point >= 0xD800 && point <= 0xDFFF; }

constexpr std::uint32_t encoded_length(char32_t point) {
  return 1 + (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
}

/// The character that `byte(0)` begins, of `available` bytes: at least one.
template <class Byte>
HARROW_INLINE Character decode_bytes(Byte byte, std::size_t available) {
  const char32_t lead = byte(0);
  if (lead < 0x80) return {lead, 1};
  const auto continues = [&](std::uint32_t i) { return i < available && is_continuation(byte(i)); };
  const auto bits = [&](std::uint32_t i) { return char32_t{byte(i)} & 0x3F; };
  if (lead < 0xE0) {
    if (lead >= 0xC2 && continues(1)) return {(lead & 0x1F) << 6 | bits(1), 2};
  } else if (lead < 0xF0) {
    if (continues(1) && continues(2)) {
      const char32_t point = (lead & 0x0F) << 12 | bits(1) << 6 | bits(2);
      if (point >= 0x800 && !is_surrogate(point)) return {point, 3};
    }
  } else if (lead < 0xF5 && continues(1) && continues(2) && continues(3)) {
    const char32_t point = (lead & 0x07) << 18 | bits(1) << 12 | bits(2) << 6 | bits(3);
    if (point >= 0x10000 && point <= kMaxCodePoint) return {point, 4};
  }
  return {kInvalidByte, 1};
}

/// The character at `at`. Requires `at < end`.
inline Character decode(const std::uint8_t* at, const std::uint8_t* end) {
  return decode_bytes([at](std::uint32_t i) { return at[i]; }, end - at);
}

/// The character that ends at the boundary `at`. Requires `begin < at`.
inline Character decode_before(const std::uint8_t* begin, const std::uint8_t* at) {
  if (at[-1] < 0x80) return {at[-1], 1};
  const std::uint8_t* lead = at - 1;
  while (lead > begin && at - lead < 4 && is_continuation(*lead)) --lead;
  const Character character = decode(lead, at);
  return lead + character.length == at ? character : Character{kInvalidByte, 1};
}

/// Whether `at` lies between two characters of the text `[begin, end)`.
inline bool is_boundary(const std::uint8_t* begin, const std::uint8_t* at,
                        const std::uint8_t* end) {
  if (at == end || !is_continuation(*at)) return true;
  const std::uint8_t* lead = at;
  while (lead > begin && at - lead < 3 && is_continuation(*lead)) --lead;
  return lead == at || lead + decode(lead, end).length <= at;
}

inline const std::uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const std::uint8_t*>(text.data());
}

inline Character decode(std::string_view text, std::size_t at) {
  return decode(bytes_of(text) + at, bytes_of(text) + text.size());
}

/// The offset of the first invalid byte, or `npos`.
inline std::size_t find_invalid_utf8(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    const Character character = decode(text, at);
    if (character.point == kInvalidByte) return at;
    at += character.length;
  }
  return std::string_view::npos;
}

inline void append_utf8(std::string& text, char32_t point) {
  constexpr char32_t kLeadBits[] = {0x00, 0xC0, 0xE0, 0xF0};
  std::uint32_t rest = encoded_length(point) - 1;
  text += static_cast<char>(kLeadBits[rest] | point >> (6 * rest));
  while (rest-- > 0) text += static_cast<char>(0x80 | (point >> (6 * rest) & 0x3F));
}

/// A byte that is not UTF-8 counts as one.
inline std::int32_t count_characters(std::string_view text) {
  std::int32_t count = 0;
  for (std::size_t at = 0; at < text.size(); at += decode(text, at).length) ++count;
  return count;
}

}  // namespace harrow
