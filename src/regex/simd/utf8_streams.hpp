// The non-ASCII side of the input streams. Only blocks that have such bytes are visited.
#pragma once

#include <cstdint>

#include "regex/plan/utf8_table.hpp"
#include "regex/simd/streams.hpp"

namespace harrow::regex {

/// A block of 64 bytes with some above ASCII.
struct Utf8Block {
  std::uint64_t index;
  std::uint64_t high;
  std::uint64_t leads;  // the first bytes of valid multibyte characters
};

struct Utf8Blocks {
  columns::Buffer<Utf8Block> list;
  /// The lead bytes in a sample of the text, commonest first. Rare ones are left out.
  columns::Buffer<std::uint8_t> common_leads;
};

/// Lists the blocks, and sets `kCharFirst` and `kCharInner`.
void mark_characters(const std::uint8_t* text, Register high, Streams& streams, Utf8Blocks& blocks);

/// Adds the class's members beyond ASCII to its stream. Returns whether there are any.
bool mark_non_ascii_members(const std::uint8_t* text, const CharClass& set, const Utf8Table& table,
                            Register stream, Streams& streams, const Utf8Blocks& blocks);

}  // namespace harrow::regex
