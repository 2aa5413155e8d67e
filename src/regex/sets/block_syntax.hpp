// Rules for a file of lines. Most match within a line. A block rule also matches across lines.
#pragma once

#include <cstdint>

#include "regex/syntax/tree.hpp"

namespace harrow::regex {

/// Whether it names `\n` outside a negated class, or repeats any character before required text.
bool is_block_rule(const Syntax& syntax);

/// How many characters before a match it may look at, if those can be on an earlier line.
std::uint32_t reach_behind(const Syntax& syntax);

/// Makes it a pattern for lines that are joined by LF, after `context` characters in which no match
/// starts. Its anchors become those of a line.
void adapt_to_joined_lines(Syntax& syntax, std::uint32_t context);

/// Makes the `\n` that it names match CRLF too.
void match_any_line_end(Syntax& syntax);

/// Makes each attempt that comes to the end of the text match there, as more text could change its
/// outcome. The other matches stay as they are. The text must end with LF.
void match_open_attempts(Syntax& syntax);

}  // namespace harrow::regex
