#include "files/values/read_options.hpp"

#include <clocale>
#include <cwctype>

#include "base/utf8.hpp"
#include "fields/text.hpp"

namespace harrow::files {
namespace {

std::u32string lower_case(std::string_view text) {
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  std::u32string lower;
  for (std::size_t at = 0; at < text.size();) {
    const auto [point, length] = decode(text, at);
    if (point == kInvalidByte) {
      lower += static_cast<char32_t>(point + bytes_of(text)[at]);
    } else {
      lower += static_cast<char32_t>(unicode != nullptr ? towlower_l(point, unicode)
                                                        : std::towlower(point));
    }
    at += length;
  }
  return lower;
}

}  // namespace

std::string_view trimmed_name(std::string_view name) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  name = fields::trimmed(name);
  while (name.starts_with(kNoBreakSpace)) name = fields::trimmed(name.substr(kNoBreakSpace.size()));
  while (name.ends_with(kNoBreakSpace)) {
    name = fields::trimmed(name.substr(0, name.size() - kNoBreakSpace.size()));
  }
  return name;
}

bool is_same_name(std::string_view a, std::string_view b) {
  return lower_case(trimmed_name(a)) == lower_case(trimmed_name(b));
}

bool is_within(std::string_view path, std::string_view name) {
  return path.size() > name.size() && path[name.size()] == '.' &&
         is_same_name(path.substr(0, name.size()), name);
}

std::vector<bool> needed_columns(const ReadOptions& options,
                                 const std::vector<std::string>& names) {
  std::vector<bool> needed(names.size(), options.passes_columns_on || options.columns.empty());
  for (const std::string& path : options.columns) {
    bool is_found = false;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (is_same_name(path, names[i]) || is_within(path, names[i])) needed[i] = is_found = true;
    }
    if (!is_found) needed.assign(names.size(), true);
  }
  return needed;
}

}  // namespace harrow::files
