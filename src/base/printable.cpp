#include "base/printable.hpp"

#include <clocale>
#include <cwchar>

#include "base/platform.hpp"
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
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, platform::kUtf8Locale, nullptr);
  const locale_t before = uselocale(utf8);
  std::size_t columns = 0;
  for (std::size_t at = 0; at < text.size();) {
    const auto [point, length] = decode(text, at);
    const int width = wcwidth(static_cast<wchar_t>(point));
    columns += width < 0 ? 1 : width;
    at += length;
  }
  uselocale(before);
  return columns;
}

}  // namespace harrow
