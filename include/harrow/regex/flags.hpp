#pragma once

#include <cstdint>

namespace harrow {

/// Pattern flags, with the values that Python's `re` gives them. Combine them with `|`.
using Flags = std::uint32_t;

inline constexpr Flags kIgnoreCase = 2;
inline constexpr Flags kMultiline = 8;
inline constexpr Flags kDotAll = 16;
inline constexpr Flags kUnicode = 32;
inline constexpr Flags kVerbose = 64;
inline constexpr Flags kAscii = 256;
/// CR, NEL, LS and PS end a line too, for `.`, `^` and `$`. CRLF is one line end.
inline constexpr Flags kExtNewline = 512;

}  // namespace harrow
