// How far a clock is ahead of UTC, by a zone's rules or by an abbreviation.
#pragma once

#include "scalars/calendar.hpp"
#include "scalars/cursor.hpp"

namespace harrow::scalars {

/// In place of an offset.
inline constexpr std::int32_t kNoOffset = INT32_MIN;

/// Takes letters, and returns the last eight in lower case as one word. Zero if there is none.
HARROW_INLINE std::uint64_t take_abbreviation(Cursor& text) {
  std::uint64_t letters = 0;
  while (text.at_letter()) letters = letters << 8 | ascii_lower(*text.at++);
  return letters;
}

/// Only those that have one meaning. BST, CST, IST and AST each have several.
HARROW_HOST_DEVICE inline std::int32_t offset_of_abbreviation(std::uint64_t abbreviation) {
  constexpr int kLongestEntry = 10;
  for (const char* entry =
           "z+0000 ut+0000 utc+0000 gmt+0000 wet+0000 west+0100 cet+0100 cest+0200 met+0100 "
           "mest+0200 eet+0200 eest+0300 est-0500 edt-0400 mst-0700 mdt-0600 pst-0800 pdt-0700 "
           "akst-0900 akdt-0800 hst-1000 jst+0900 kst+0900 hkt+0800 sgt+0800 pkt+0500 wib+0700 "
           "awst+0800 acst+0930 acdt+1030 aest+1000 aedt+1100 nzst+1200 nzdt+1300 wat+0100 "
           "cat+0200 eat+0300 sast+0200 ";
       *entry != '\0'; entry = next_word(entry)) {
    Cursor text{entry, entry + kLongestEntry};
    if (take_abbreviation(text) != abbreviation) continue;
    const int sign = text.take_sign() ? -1 : 1;
    int number = 0;
    text.take_number(4, 4, number);
    return sign * 60 * (number / 100 * 60 + number % 100);
  }
  return kNoOffset;
}

/// A time during which a zone's offset stays the same.
struct Period {
  std::int64_t start;  // in seconds of UTC
  std::int64_t offset;
  std::uint64_t abbreviation;
};

struct Zone {
  const Period* periods = nullptr;  // in order, the first from the earliest time on
  std::uint32_t count = 0;
  /// Whether its last 400 years go on repeating.
  bool repeats = false;

  /// For seconds on the zone's clock, with an abbreviation or with zero. `kNoOffset` if the clock
  /// never showed that, or twice.
  HARROW_HOST_DEVICE std::int32_t offset_at(std::int64_t local, std::uint64_t abbreviation) const {
    while (repeats && local > periods[count - 1].start) local -= kCycleDays * kDaySeconds;
    std::uint32_t first = 0;
    for (std::uint32_t end = count; end - first > 1;) {
      const std::uint32_t middle = first + (end - first) / 2;
      (periods[middle].start <= local - kDaySeconds ? first : end) = middle;
    }
    std::int32_t found = kNoOffset;
    for (std::uint32_t i = first; i < count && periods[i].start <= local + kDaySeconds; ++i) {
      const std::int64_t utc = local - periods[i].offset;
      if (utc < periods[i].start || (i + 1 < count && utc >= periods[i + 1].start)) continue;
      if (abbreviation != 0 && abbreviation != periods[i].abbreviation) continue;
      if (found != kNoOffset) return kNoOffset;
      found = static_cast<std::int32_t>(periods[i].offset);
    }
    return found;
  }
};

}  // namespace harrow::scalars
