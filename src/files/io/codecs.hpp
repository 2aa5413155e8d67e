// Compression and character encodings, over streams of bytes.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "files/io/format.hpp"

namespace harrow::files {

inline constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

/// Waits for at least one byte, and returns how many it gave: zero at the end.
using ReadBytes = std::function<std::size_t(std::span<char>)>;

/// `name` is the file's, for errors.
ReadBytes decompressed(ReadBytes source, Compression compression, const std::string& name);
ReadBytes decoded_to_utf8(ReadBytes source, const std::string& encoding, const std::string& name);

/// Whole characters, with no byte order mark of the encoding's own. Threads can encode the parts of
/// a file at the same time.
std::string encoded_from_utf8(std::string_view text, const std::string& encoding,
                              const std::string& name);

/// A whole gzip member or zstd frame. Several in a row are one valid file, so threads can compress
/// its parts at the same time.
std::string compressed(std::string_view bytes, Compression compression, const std::string& name);

}  // namespace harrow::files
