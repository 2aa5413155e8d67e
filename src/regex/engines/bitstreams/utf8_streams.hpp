// The non-ASCII side of the input streams. Only blocks that have such bytes are visited.
#pragma once

#include <cstdint>
#include <vector>

#include "regex/engines/bitstreams/streams.hpp"
#include "regex/engines/bitstreams/utf8_trie.hpp"

namespace harrow::regex {

/// A block of 64 bytes with some above ASCII.
struct Utf8Block {
  std::uint64_t index;
  std::uint64_t leads;    // the first bytes of valid multibyte characters
  std::uint64_t invalid;  // the bytes that belong to none
};

/// Classes that are looked up together.
struct ClassGroup {
  Utf8Trie trie;
  std::vector<Register> streams;
  std::size_t blocks_in_period = 0;
};

/// Adds the bytes above ASCII, which `high` marks, to the classes that have all such characters.
void add_high_bytes(const StreamClasses& classes, Register high, Streams& streams);

class Utf8Marker {
 public:
  explicit Utf8Marker(const StreamClasses& classes);

  /// Sets `kCharFirst` and `kCharInner`, adds the members beyond ASCII to the classes' streams, and
  /// notes in `variant` which classes have any. `high` marks the bytes above ASCII.
  void mark(const std::uint8_t* text, Register high, Streams& streams, StreamVariant& variant);

 private:
  const StreamClasses& classes_;
  std::vector<ClassGroup> groups_;
  Buffer<Utf8Block> blocks_;
};

}  // namespace harrow::regex
