#include "regex/syntax/cursor.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "base/printable.hpp"
#include "base/utf8.hpp"
#include "harrow/regex/error.hpp"

namespace harrow::regex {
namespace {

constexpr std::size_t kBytesShownEachSide = 60;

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
                         before + after + "\n  " + std::string(display_width(before), ' ') + "^",
                     position);
}

std::size_t parse_number(std::string_view digits, int base) {
  std::size_t value = SIZE_MAX;
  std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  return value;
}

}  // namespace harrow::regex
