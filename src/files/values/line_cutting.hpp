// The passes over every byte of a text file, compiled for each instruction set.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/buffer.hpp"

namespace harrow::files {

/// What becomes of a CR before an LF.
enum class Returns : std::uint8_t { kDropped, kKept };

/// Adds the lines of `text` to a string array's buffers, without their endings. The text ends with
/// an LF, and `kPadding` bytes after it can be read. Returns true only if it is all ASCII.
bool cut_lines(std::string_view text, Returns returns, Buffer<char>& bytes,
               Buffer<std::int32_t>& offsets);

struct FeedCount {
  std::size_t feeds;
  bool is_known_ascii;
};

/// The text is padded likewise.
FeedCount count_feeds(std::string_view text);

bool is_ascii(std::string_view text);

}  // namespace harrow::files
