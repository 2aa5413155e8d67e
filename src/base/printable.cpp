#include "base/printable.hpp"

#include "base/utf8.hpp"

namespace harrow {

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

std::size_t display_width(std::string_view text) {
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

}  // namespace harrow
