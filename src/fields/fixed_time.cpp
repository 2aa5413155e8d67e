#include "fields/fixed_time.hpp"

#include <chrono>
#include <string>
#include <utility>

#include "base/buffer.hpp"
#include "fields/text.hpp"

namespace harrow::fields {
namespace {

constexpr std::size_t kWordBytes = sizeof(std::uint64_t);
constexpr std::uint64_t kEachByte = 0x0101'0101'0101'0101;

constexpr std::uint32_t three_letters(const char* at) {
  const auto letter = [at](int i) { return static_cast<std::uint8_t>(at[i]) | 0x20U; };
  return letter(0) | letter(1) << 8 | letter(2) << 16;
}

/// No two months have the same.
constexpr std::size_t slot_of(std::uint32_t name) { return ((name >> 8) + (name >> 16)) % 32; }

constexpr auto kMonthBySlot = [] {
  std::array<std::pair<std::uint32_t, unsigned>, 32> slots{};
  for (unsigned i = 0; i < 12; ++i) {
    const std::uint32_t name = three_letters(&"janfebmaraprmayjunjulaugsepoctnovdec"[3 * i]);
    slots[slot_of(name)] = {name, i + 1};
  }
  return slots;
}();

/// Zero if there is none.
unsigned month_named(const char* at) {
  const std::uint32_t name = three_letters(at);
  const auto [known, month] = kMonthBySlot[slot_of(name)];
  return known == name ? month : 0;
}

/// A 9 for each digit, and a ? for each byte that is checked apart.
std::string_view shape_of(char part) {
  return part == 'Y' ? "9999" : part == 'b' ? "???" : part == 'z' ? "?9999" : "99";
}

}  // namespace

std::optional<FixedTime> FixedTime::of(std::string_view format) {
  FixedTime fixed;
  fixed.places_.fill(kAbsent);
  std::string expected;
  std::string literals;
  std::string digits;
  const auto add = [&](char byte, bool is_literal, bool is_number) {
    expected += byte;
    literals += is_literal ? '\xFF' : '\0';
    digits += is_number ? '\xFF' : '\0';
  };
  for (std::size_t at = 0; at < format.size(); ++at) {
    if (format[at] != '%') {
      // A letter here might be taken for the rest of the month's name.
      if (format.substr(0, at).ends_with("%b") && is_name_character(format[at])) return {};
      add(format[at], true, false);
      continue;
    }
    const std::size_t part = kParts.find(format[++at]);
    if (part == std::string_view::npos || fixed.places_[part] != kAbsent) return {};
    fixed.places_[part] = expected.size();
    for (const char kind : shape_of(format[at])) add('0', false, kind == '9');
  }
  const auto has = [&](char part) { return fixed.places_[kParts.find(part)] != kAbsent; };
  if (!has('Y') || !has('d') || has('m') == has('b')) return {};
  fixed.size_ = expected.size();  // at least a word, with those three
  if (fixed.size_ > fixed.words_.size() * kWordBytes) return {};
  for (std::size_t i = 0; i < fixed.words_.size(); ++i) {
    const std::size_t at = std::min(i * kWordBytes, fixed.size_ - kWordBytes);
    const auto word = [at](const std::string& s) { return load_unaligned<std::uint64_t>(&s[at]); };
    fixed.words_[i] = {at, word(expected), word(literals), word(digits)};
  }
  return fixed;
}

std::optional<Moment> FixedTime::read(std::string_view text) const {
  if (text.size() != size_) return {};
  std::uint64_t wrong = 0;
  for (const Word& word : words_) {
    const std::uint64_t differences = load_unaligned<std::uint64_t>(&text[word.at]) ^ word.expected;
    const std::uint64_t values = differences & word.digits;
    wrong |=
        (differences & word.literals) | ((values | (values + 6 * kEachByte)) & 0xF0 * kEachByte);
  }
  if (wrong != 0) return {};

  const auto two_digits = [text](std::size_t at) {
    return at == kAbsent ? 0 : (text[at] - '0') * 10 + (text[at + 1] - '0');
  };
  const std::chrono::year_month_day date{
      std::chrono::year(two_digits(place_of<'Y'>()) * 100 + two_digits(place_of<'Y'>() + 2)),
      std::chrono::month(place_of<'b'>() == kAbsent ? two_digits(place_of<'m'>())
                                                    : month_named(&text[place_of<'b'>()])),
      std::chrono::day(two_digits(place_of<'d'>()))};
  const int hour = two_digits(place_of<'H'>());
  const int minute = two_digits(place_of<'M'>());
  const int second = two_digits(place_of<'S'>());
  if (!date.ok() || hour > 23 || minute > 59 || second > 59) return {};
  const std::int64_t days = std::chrono::sys_days(date).time_since_epoch().count();
  const std::int64_t microseconds =
      (((days * 24 + hour) * 60 + minute) * 60 + second) * scalars::kSecond;

  const std::size_t zone = place_of<'z'>();
  if (zone == kAbsent) return Moment{microseconds};
  const int hours = two_digits(zone + 1);
  const int minutes = two_digits(zone + 3);
  if ((text[zone] != '+' && text[zone] != '-') || hours > 23 || minutes > 59) return {};
  return Moment{microseconds, (text[zone] == '-' ? -60 : 60) * (hours * 60 + minutes)};
}

}  // namespace harrow::fields
