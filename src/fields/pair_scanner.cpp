#include "fields/pair_scanner.hpp"

#include <array>
#include <charconv>

#include "base/utf8.hpp"
#include "fields/text.hpp"

namespace harrow::fields {
namespace {

constexpr auto kIsKeyByte = [] {
  std::array<bool, 256> table{};
  for (int byte = 0; byte < 256; ++byte)
    table[byte] = byte >= 0x80 || is_name_character(static_cast<char>(byte));
  for (const char c : std::string_view(".-/@:[]#$")) table[c] = true;
  return table;
}();

/// Of `\xHH`, `\uHHHH` or `\UHHHHHHHH` at the text's start, which it then loses. Otherwise -1.
std::int64_t take_numeric_escape(std::string_view& text) {
  const std::size_t digits = text.starts_with("\\x")   ? 2
                             : text.starts_with("\\u") ? 4
                             : text.starts_with("\\U") ? 8
                                                       : 0;
  std::uint32_t number = 0;
  if (digits == 0 || text.size() < 2 + digits) return -1;
  const char* end = text.data() + 2 + digits;
  if (std::from_chars(text.data() + 2, end, number, 16).ptr != end || number > 0x10FFFF) return -1;
  text.remove_prefix(2 + digits);
  return number;
}

/// An escape that means nothing, as in a Windows path, keeps its backslash.
void take_escape(std::string_view& text, std::string& to) {
  constexpr std::string_view kLetters = "\"'\\/nrt";
  constexpr std::string_view kMeanings = "\"'\\/\n\r\t";
  std::string_view rest = text;
  std::int64_t point = take_numeric_escape(rest);
  if (point >= 0xD800 && point < 0xDC00) {
    const std::int64_t low = take_numeric_escape(rest) - 0xDC00;
    point = low >= 0 && low < 0x400 ? 0x10000 + ((point - 0xD800) << 10) + low : -1;
  }
  // Bytes beyond ASCII might not make UTF-8.
  const bool is_byte = text.starts_with("\\x") && point >= 0x80;
  if (point >= 0 && (point < 0xD800 || point > 0xDFFF) && !is_byte) {
    append_utf8(to, static_cast<char32_t>(point));
    text = rest;
    return;
  }
  const std::size_t known = text.size() > 1 ? kLetters.find(text[1]) : std::string_view::npos;
  to += known == std::string_view::npos ? '\\' : kMeanings[known];
  text.remove_prefix(known == std::string_view::npos ? 1 : 2);
}

}  // namespace

bool PairScanner::next() {
  while (true) {
    while (!rest_.empty() && is_space(rest_[0])) rest_.remove_prefix(1);
    if (rest_.empty()) return false;
    std::size_t length = 0;
    while (length < rest_.size() && kIsKeyByte[static_cast<std::uint8_t>(rest_[length])]) ++length;
    const bool is_pair = length > 0 && length < rest_.size() && rest_[length] == '=';
    key_ = rest_.substr(0, length);
    if (is_pair) rest_.remove_prefix(length + 1);
    is_quoted_ = take_quoted(is_pair);
    if (!is_quoted_) value_ = take_word();
    if (is_pair) return true;
  }
}

bool PairScanner::take_quoted(bool is_value) {
  if (!rest_.starts_with('"') && !rest_.starts_with('\'')) return false;
  const char quote = rest_[0];
  if (quote == '\'' && has_no_closing_apostrophe_) return false;
  std::size_t end = 1;
  while (end < rest_.size() && rest_[end] != quote) end += rest_[end] == '\\' ? 2 : 1;
  const bool is_closed = end < rest_.size();
  if (quote == '\'') {
    has_no_closing_apostrophe_ = !is_closed;
    if (!is_value || !is_closed || (end + 1 < rest_.size() && !is_space(rest_[end + 1])))
      return false;
  }
  // A line that was cut short may end within a value.
  if (!is_closed && !is_value) return false;
  value_ = rest_.substr(1, end - 1);
  rest_.remove_prefix(std::min(end + 1, rest_.size()));
  return true;
}

std::string_view PairScanner::take_word() {
  const std::string_view word(rest_.begin(), std::ranges::find_if(rest_, is_space));
  rest_.remove_prefix(word.size());
  return word;
}

std::string_view PairScanner::value(std::string& scratch) const {
  if (!is_quoted_ || value_.find('\\') == std::string_view::npos) return value_;
  scratch.clear();
  for (std::string_view rest = value_; !rest.empty();) {
    const std::string_view plain = rest.substr(0, rest.find('\\'));
    scratch += plain;
    rest.remove_prefix(plain.size());
    if (!rest.empty()) take_escape(rest, scratch);
  }
  return scratch;
}

}  // namespace harrow::fields
