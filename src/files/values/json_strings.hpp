// JSON's strings, between their spelling and their value. A byte that is not UTF-8 is spelt
// `\udcXX`, as by Python's `surrogateescape`.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace harrow::files {

/// The length of the string at the start of the text, with its quotes. All of it if it has no end.
std::size_t json_string_length(std::string_view text);

/// `spelling` has its quotes. Half of a surrogate pair, as of an emoji that was cut, is U+FFFD.
void append_json_value(std::string_view spelling, std::string& value);

/// With its quotes. Controls are escaped too, so that it is safe on a terminal.
void append_json_string(std::string_view value, std::string& json);

/// The same, for a value that takes the place of another. A character that the old spelling escaped
/// keeps that escape, and no other gets one that it does not need.
void append_respelt_json(std::string_view value, std::string_view old_spelling, std::string& json);

}  // namespace harrow::files
