#include "regex/syntax/cursor.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "harrow/regex/error.hpp"
#include "regex/syntax/utf8.hpp"

namespace harrow::regex {
namespace {

constexpr std::size_t kBytesShownEachSide = 60;

std::size_t count_characters(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < text.size(); at += decode(text, at).length) ++count;
  return count;
}

/// Chinese, Japanese and Korean characters and emoji take two columns of a terminal.
std::size_t count_columns(std::string_view text) {
  std::size_t columns = 0;
  for (std::size_t at = 0; at < text.size();) {
    const auto [point, length] = decode(text, at);
    const bool wide = (point >= 0x2E80 && point <= 0xD7A3) || point >= 0x1F300 ||
                      (point >= 0xFF01 && point <= 0xFF60);
    columns += wide ? 2 : 1;
    at += length;
  }
  return columns;
}

}  // namespace

bool Cursor::take(std::string_view expected) {
  if (!rest().starts_with(expected)) return false;
  at_ += expected.size();
  return true;
}

char32_t Cursor::next() {
  const Character character = decode(text_, at_);
  at_ += character.length;
  return character.point;
}

std::string_view Cursor::take_while(std::string_view bytes, std::size_t most) {
  const std::size_t from = at_;
  while (at_ - from < most && sees_one_of(bytes)) ++at_;
  return text_.substr(from, at_ - from);
}

std::string_view Cursor::take_until(char closer, std::string_view what) {
  const std::size_t length = rest().find(closer);
  if (length == 0 || done()) fail("expected " + std::string(what), at_);
  if (length == std::string_view::npos) {
    fail(std::string("expected '") + closer + "' after " + std::string(what), at_);
  }
  const std::string_view taken = rest().substr(0, length);
  at_ += length + 1;
  return taken;
}

void Cursor::fail(const std::string& problem, std::size_t offset) const {
  std::size_t from = offset - std::min(offset, kBytesShownEachSide);
  std::size_t to = std::min(text_.size(), offset + kBytesShownEachSide);
  while (from < offset && is_continuation(text_[from])) ++from;
  while (to < text_.size() && to > offset && is_continuation(text_[to])) --to;
  const std::string before = (from > 0 ? "..." : "") + printable(text_.substr(from, offset - from));
  const std::string after =
      printable(text_.substr(offset, to - offset)) + (to < text_.size() ? "..." : "");
  const std::size_t position = count_characters(text_.substr(0, offset));
  throw PatternError(printable(problem) + " at position " + std::to_string(position) + "\n  " +
                         before + after + "\n  " + std::string(count_columns(before), ' ') + "^",
                     position);
}

std::size_t parse_number(std::string_view digits, int base) {
  std::size_t value = SIZE_MAX;
  std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  return value;
}

std::string printable(std::string_view text) {
  constexpr std::string_view kHex = "0123456789abcdef";
  std::string shown;
  for (std::size_t at = 0; at < text.size();) {
    const auto [point, length] = decode(text, at);
    if (point == '\n' || point == '\t' || point == '\r') {
      shown += {'\\', point == '\n' ? 'n' : (point == '\t' ? 't' : 'r')};
    } else if (point < 0x20 || (point >= 0x7F && point < 0xA0) || point == kInvalidByte) {
      const char32_t code = point == kInvalidByte ? bytes_of(text)[at] : point;
      shown += {'\\', 'x', kHex[code >> 4], kHex[code & 15]};
    } else {
      shown += text.substr(at, length);
    }
    at += length;
  }
  return shown;
}

}  // namespace harrow::regex
