// What the cells of an `ncu --csv` export say: numbers, units, extents and NVTX stacks.
#pragma once

#include <array>
#include <cmath>

#include "profile/text.hpp"

namespace harrow::profile {

struct BaseUnit {
  std::string name;
  double scale = 1;
};

/// One side of a unit's slash. Times come out in seconds.
inline BaseUnit unscaled(std::string_view unit) {
  constexpr std::pair<std::string_view, double> kPrefixes[] = {
      {"", 1},     {"K", 1e3},  {"k", 1e3},     {"M", 1e6},     {"G", 1e9},
      {"T", 1e12}, {"P", 1e15}, {"Ki", 0x1p10}, {"Mi", 0x1p20}, {"Gi", 0x1p30},
      {"m", 1e-3}, {"u", 1e-6}, {"µ", 1e-6},    {"n", 1e-9}};
  constexpr std::pair<std::string_view, std::string_view> kBases[] = {
      {"byte", "byte"}, {"B", "byte"},      {"second", "s"},      {"s", "s"},      {"hz", "hz"},
      {"Hz", "hz"},     {"cycle", "cycle"}, {"sector", "sector"}, {"inst", "inst"}};
  for (const auto& [prefix, scale] : kPrefixes) {
    for (const auto& [spelling, base] : kBases) {
      if (unit.starts_with(prefix) && unit.substr(prefix.size()) == spelling) {
        return {std::string(base), scale};
      }
    }
  }
  return {std::string(unit)};
}

/// `Gbyte/s` is 1e9 `byte/s`, `us` is 1e3 `ns` and `cycle/usecond` is 1e6 `hz`.
inline BaseUnit base_unit(std::string_view unit) {
  const std::size_t slash = unit.find('/');
  const BaseUnit above = unscaled(unit.substr(0, slash));
  if (slash == std::string_view::npos) {
    return above.name == "s" ? BaseUnit{"ns", std::round(above.scale * 1e9)} : above;
  }
  const BaseUnit below = unscaled(unit.substr(slash + 1));
  const bool is_frequency = above.name == "cycle" && below.name == "s";
  return {is_frequency ? "hz" : concat(above.name, "/", below.name), above.scale / below.scale};
}

/// Reads `1,234.5`, or `1.234,5` if the point is a comma. Digits are grouped in threes or not at
/// all.
inline Value parse_grouped(std::string_view text, char point) {
  const char separator = point == '.' ? ',' : '.';
  std::string plain;
  bool is_fraction = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::size_t separator_size = 0;
    for (const std::string_view space : {" ", "'", "\u00A0", "\u202F"}) {
      if (text[at] == space[0] && text.substr(at).starts_with(space)) separator_size = space.size();
    }
    if (text[at] == separator) separator_size = 1;
    if (separator_size == 0) {
      is_fraction = is_fraction || text[at] == point;
      plain += text[at] == point ? '.' : text[at];
      continue;
    }
    at += separator_size - 1;
    const std::size_t end = std::min(text.size(), text.find_first_not_of("0123456789", at + 1));
    if (is_fraction || plain.empty() || plain == "0" || end - at != 4) return {};
  }
  return parse_number(plain);
}

/// The name in `Duration (gpu__time_duration.sum)`, or else the whole text.
inline std::string_view without_label(std::string_view text) {
  const std::size_t open = text.rfind(" (");
  if (open == std::string_view::npos || !text.ends_with(')')) return text;
  const std::string_view name = text.substr(open + 2, text.size() - open - 3);
  return contains(name, "_") && !contains(name, " ") ? name : text;
}

/// `(128, 1, 1)`
inline std::optional<std::array<std::uint64_t, 3>> parse_extent(std::string_view text) {
  if (!text.starts_with('(') || !text.ends_with(')')) return std::nullopt;
  const std::vector<std::string_view> parts = split(text.substr(1, text.size() - 2), ',');
  std::array<std::uint64_t, 3> extent{};
  if (parts.size() != extent.size()) return std::nullopt;
  for (std::size_t i = 0; i < extent.size(); ++i) {
    const auto length = parse<std::uint64_t>(trim(parts[i]));
    if (!length) return std::nullopt;
    extent[i] = *length;
  }
  return extent;
}

/// A range is its name and six more parts, all joined by colons. The last is a message, which is
/// `none` or the name again, and so has as many colons of its own as the name.
inline std::string_view range_name(std::string_view range) {
  constexpr std::size_t kMoreParts = 6;
  const std::vector<std::string_view> parts = split(range, ':');
  if (parts.size() <= kMoreParts) return range;
  const auto first = [&](std::size_t count) {
    return range.substr(0, static_cast<std::size_t>(parts[count].data() - range.data()) - 1);
  };
  const std::string_view repeated = first((parts.size() - kMoreParts + 1) / 2);
  const bool is_repeated = parts.size() % 2 == 1 && range.ends_with(concat(":", repeated));
  return is_repeated ? repeated : first(parts.size() - kMoreParts);
}

/// The ranges that have this prefix, in `4242  "<default domain>:main:..."  "other:step:..."`.
inline std::vector<std::string_view> parse_stack(std::string_view text, std::string_view prefix) {
  std::vector<std::string_view> names;
  for (std::size_t open = text.find('"'); open != std::string_view::npos;) {
    const std::size_t close = std::min(text.find("\"  \"", open + 1), text.rfind('"'));
    if (close <= open) break;
    const std::string_view range = text.substr(open + 1, close - open - 1);
    if (range.starts_with(prefix)) {
      names.push_back(range_name(range.substr(prefix.size())));
    }
    open = text.find('"', close + 1);
  }
  return names;
}

}  // namespace harrow::profile
