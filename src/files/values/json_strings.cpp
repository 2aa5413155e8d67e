#include "files/values/json_strings.hpp"

#include <fmt/core.h>

#include <charconv>
#include <iterator>
#include <map>
#include <optional>

#include "base/utf8.hpp"

namespace harrow::files {
namespace {

constexpr std::string_view kEscapeLetters = "\"\\nrtbf/";
constexpr std::string_view kEscaped = "\"\\\n\r\t\b\f/";
constexpr std::size_t kEscapesWritten = 5;
constexpr std::size_t kUnitBytes = 6;
constexpr char32_t kHighSurrogates = 0xD800;
constexpr char32_t kLowSurrogates = 0xDC00;
constexpr char32_t kSurrogatesInHalf = 0x400;
constexpr char32_t kReplacementCharacter = 0xFFFD;

/// `\uXXXX`.
std::optional<char32_t> leading_unit(std::string_view text) {
  if (text.size() < kUnitBytes || !text.starts_with("\\u")) return {};
  std::uint16_t unit = 0;
  const char* end = text.data() + kUnitBytes;
  if (std::from_chars(text.data() + 2, end, unit, 16).ptr != end) return {};
  return unit;
}

/// Appends what the escape at the start of the text stands for, and returns its length.
std::size_t append_unescaped(std::string_view text, std::string& value) {
  const std::optional<char32_t> unit = leading_unit(text);
  if (!unit) {
    const std::size_t known = text.size() > 1 ? kEscapeLetters.find(text[1]) : kEscaped.size();
    value += known < kEscaped.size() ? kEscaped[known] : '\\';
    return known < kEscaped.size() ? 2 : 1;
  }
  const char32_t high = *unit - kHighSurrogates;
  const char32_t low = leading_unit(text.substr(kUnitBytes)).value_or(0) - kLowSurrogates;
  if (high < kSurrogatesInHalf && low < kSurrogatesInHalf) {
    append_utf8(value, 0x10000 + high * kSurrogatesInHalf + low);
    return 2 * kUnitBytes;
  }
  if (const char32_t byte = *unit - kLowSurrogates; byte >= 0x80 && byte <= 0xFF) {
    value += static_cast<char>(byte);
  } else {
    append_utf8(value, high < 2 * kSurrogatesInHalf ? kReplacementCharacter : *unit);
  }
  return kUnitBytes;
}

bool needs_escape(char32_t point) {
  return point < 0x20 || point == '"' || point == '\\' || point == kInvalidByte;
}

void append_escape(char32_t point, char first_byte, std::string& json) {
  if (const std::size_t known = kEscaped.find(first_byte); known < kEscapesWritten) {
    json += {'\\', kEscapeLetters[known]};
    return;
  }
  if (point == kInvalidByte) point = kLowSurrogates + static_cast<std::uint8_t>(first_byte);
  fmt::format_to(std::back_inserter(json), "\\u{:04x}", static_cast<unsigned>(point));
}

}  // namespace

std::size_t json_string_length(std::string_view text) {
  for (std::size_t at = 0; (at = text.find('"', at + 1)) != std::string_view::npos;) {
    const std::size_t backslashes = at - 1 - text.find_last_not_of('\\', at - 1);
    if (backslashes % 2 == 0) return at + 1;
  }
  return text.size();
}

void append_json_value(std::string_view spelling, std::string& value) {
  std::string_view rest = spelling.substr(1);
  if (rest.ends_with('"')) rest.remove_suffix(1);
  for (std::size_t at = 0; (at = rest.find('\\')) != std::string_view::npos;) {
    value += rest.substr(0, at);
    rest.remove_prefix(at + append_unescaped(rest.substr(at), value));
  }
  value += rest;
}

void append_json_string(std::string_view value, std::string& json) {
  json += '"';
  std::size_t copied = 0;
  for (std::size_t at = 0; at < value.size();) {
    const auto [point, length] = decode(value, at);
    if (needs_escape(point) || (point >= 0x7F && point < 0xA0)) {
      json += value.substr(copied, at - copied);
      copied = at + length;
      append_escape(point, value[at], json);
    }
    at += length;
  }
  json += value.substr(copied);
  json += '"';
}

void append_respelt_json(std::string_view value, std::string_view old_spelling, std::string& json) {
  std::map<std::string, std::string_view, std::less<>> escapes;  // by character
  for (std::size_t at = 0; (at = old_spelling.find('\\', at)) != std::string_view::npos;) {
    std::string character;
    const std::size_t length = append_unescaped(old_spelling.substr(at), character);
    if (length > 1) escapes.emplace(character, old_spelling.substr(at, length));
    at += length;
  }
  json += '"';
  for (std::size_t at = 0; at < value.size();) {
    const auto [point, length] = decode(value, at);
    if (const auto known = escapes.find(value.substr(at, length)); known != escapes.end()) {
      json += known->second;
    } else if (needs_escape(point)) {
      append_escape(point, value[at], json);
    } else {
      json += value.substr(at, length);
    }
    at += length;
  }
  json += '"';
}

}  // namespace harrow::files
