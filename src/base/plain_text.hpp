// Characters of a row that is read through `text[position]` and `text.size`, so that one matcher
// can read plain memory on the host and staged tiles on a device.
#pragma once

#include <cstdint>

#include "base/utf8.hpp"

namespace harrow {

struct PlainText {
  const std::uint8_t* bytes;
  std::uint32_t size;

  HARROW_INLINE std::uint8_t operator[](std::uint32_t at) const { return bytes[at]; }
};

/// Requires `at < text.size`.
template <class Text>
HARROW_INLINE Character character_at(const Text& text, std::uint32_t at) {
  return decode_bytes([&](std::uint32_t i) { return text[at + i]; }, text.size - at);
}

/// Requires a boundary after the row's start.
template <class Text>
HARROW_INLINE Character character_before(const Text& text, std::uint32_t at) {
  if (const std::uint8_t byte = text[at - 1]; byte < 0x80) return {byte, 1};
  std::uint32_t lead = at - 1;
  while (lead > 0 && at - lead < 4 && is_continuation(text[lead])) --lead;
  const Character character = character_at(text, lead);
  return lead + character.length == at ? character : Character{kInvalidByte, 1};
}

template <class Text>
HARROW_INLINE bool is_boundary(const Text& text, std::uint32_t at) {
  if (at == text.size || !is_continuation(text[at])) return true;
  std::uint32_t lead = at;
  while (lead > 0 && at - lead < 3 && is_continuation(text[lead])) --lead;
  return lead == at || lead + character_at(text, lead).length <= at;
}

}  // namespace harrow
