// Times in ISO 8601, or in a format as Python's `strptime` reads it in English. The C library's
// `strptime` depends on the locale, has no fractions of a second, and accepts the 30th of February.
#pragma once

#include "scalars/zones.hpp"

namespace harrow::scalars {

struct Moment {
  std::int64_t microseconds = 0;    // since 1970, on the text's own clock
  std::int32_t offset = kNoOffset;  // of that clock, in seconds, if the text gives one
  std::uint64_t abbreviation = 0;   // of its zone, likewise
};

struct TimeFormat {
  /// Without shorthands such as %F. Empty for ISO 8601, and for a count since 1970.
  const char* format = nullptr;
  std::uint32_t size = 0;
  /// For such a count: how many of its units a second has.
  std::int64_t units_per_second = 0;
  /// If the text has none. This one is as for `strptime`.
  int year = 1900;
  /// Earlier years are tried for a time that would be later than this.
  std::int64_t latest = INT64_MAX;
};

/// Takes the parts of a time from the front of a text. Each step says whether its part was there.
class TimeScanner {
 public:
  HARROW_HOST_DEVICE explicit TimeScanner(Cursor text) : text_(text) {}

  HARROW_HOST_DEVICE bool read(const TimeFormat& format, Moment& moment) {
    constexpr int kMostYearsBetweenLeapDays = 8;
    if (!take_all(format) || !text_.is_done()) return false;
    if (is_epoch_) {
      moment = {is_before_epoch_ ? -since_epoch_ - fraction_ : since_epoch_ + fraction_, 0};
      return true;
    }
    const int most_back = format.latest == INT64_MAX ? 0 : kMostYearsBetweenLeapDays;
    for (int back = 0; back <= most_back; ++back) {
      if (moment_in(year_ == kAbsent ? format.year - back : year_, moment) &&
          moment.microseconds <= format.latest)
        return true;
    }
    return false;
  }

 private:
  static constexpr int kAbsent = -1;

  HARROW_HOST_DEVICE bool take_all(const TimeFormat& format) {
    if (format.units_per_second != 0) {
      if (!take_epoch(format.units_per_second)) return false;
      return !text_.take('.') || take_fraction(kSecond / format.units_per_second);
    }
    for (const char* at = format.format; at != format.format + format.size; ++at) {
      if (!(*at == '%'      ? take_directive(*++at)
            : is_space(*at) ? text_.take_spaces()
                            : text_.take(*at))) {
        return false;
      }
    }
    return format.size > 0 || take_iso_8601();
  }

  HARROW_HOST_DEVICE bool take_iso_8601() {
    if (!text_.take_number(4, 4, year_)) return false;
    const bool has_dashes = text_.take('-');
    if (!text_.take_number(2, 2, month_) || text_.take('-') != has_dashes ||
        !text_.take_number(2, 2, day_)) {
      return false;
    }
    if (text_.is_done()) return true;
    if (!(text_.take('T') || text_.take(' ')) || !text_.take_number(2, 2, hour_)) return false;
    text_.take(':');
    if (!text_.take_number(2, 2, minute_)) return false;
    if (text_.take(':') || text_.at_digit()) {
      if (!text_.take_number(2, 2, second_)) return false;
      if ((text_.take('.') || text_.take(',')) && !take_fraction(kSecond)) return false;
    }
    text_.take(' ');
    return text_.is_done() || take_zone_name() || take_offset();
  }

  /// A month or a day beside the day of the year must agree with it.
  HARROW_HOST_DEVICE bool moment_in(int year, Moment& moment) const {
    int month = month_ == kAbsent ? 1 : month_;
    std::int64_t day = day_ == kAbsent ? 1 : day_;
    if (day_of_year_ != kAbsent) {
      const std::int64_t days = days_before(year, 1) + day_of_year_;
      for (month = 1; month < 12 && days_before(year, month + 1) < days;) ++month;
      day = days - days_before(year, month);
      if ((month_ != kAbsent && month_ != month) || (day_ != kAbsent && day_ != day)) return false;
    }
    if (month < 1 || month > 12 || day < 1 || hour_ > 23 || minute_ > 59 || second_ > 60)
      return false;
    const std::int64_t days = days_before(year, month) + day - 1;
    const int hour = has_half_day_clock_ ? hour_ % 12 + (is_afternoon_ ? 12 : 0) : hour_;
    moment = {(((days * 24 + hour) * 60 + minute_) * 60 + second_) * kSecond + fraction_, offset_,
              abbreviation_};
    return days < days_before(year, month + 1);
  }

  HARROW_HOST_DEVICE bool take_directive(char directive) {
    int ignored = 0;
    switch (directive) {
      case 'Y': return text_.take_number(4, 4, year_);
      case 'y': return take_short_year();
      case 'm': return text_.take_number(1, 2, month_);
      case 'd':
      case 'e': text_.take(' '); return text_.take_number(1, 2, day_);
      case 'j': return text_.take_number(1, 3, day_of_year_);
      case 'b':
      case 'B':
        return take_name(
            "january february march april may june july august september october november "
            "december ",
            month_);
      case 'a':
      case 'A':
        return take_name("monday tuesday wednesday thursday friday saturday sunday ", ignored);
      case 'H': has_half_day_clock_ = false; return text_.take_number(1, 2, hour_);
      case 'I':
        has_half_day_clock_ = true;
        return text_.take_number(1, 2, hour_) && hour_ >= 1 && hour_ <= 12;
      case 'p':
        is_afternoon_ = text_.take_word("pm");
        return is_afternoon_ || text_.take_word("am");
      case 'M': return text_.take_number(1, 2, minute_);
      case 'S': return text_.take_number(1, 2, second_);
      case 'f': return take_fraction(kSecond);
      case 'z': return take_utc() || take_offset();
      case 'Z': return take_utc() || take_zone_name() || take_offset();
      case 's': return take_epoch(1);
      default: return text_.take('%');
    }
  }

  HARROW_HOST_DEVICE bool take_short_year() {
    if (!text_.take_number(2, 2, year_)) return false;
    year_ += year_ < 69 ? 2000 : 1900;
    return true;
  }

  /// A name in full, or its first three letters.
  HARROW_HOST_DEVICE bool take_name(const char* names, int& number) {
    for (number = 1; *names != '\0'; names = next_word(names), ++number) {
      if (!text_.take_word(names, 3)) continue;
      text_.take_word(names + 3);
      return true;
    }
    return false;
  }

  HARROW_HOST_DEVICE bool take_fraction(std::int64_t unit) {
    if (!text_.at_digit()) return false;
    while (text_.at_digit()) fraction_ += (unit /= 10) * text_.digit();
    return true;
  }

  HARROW_HOST_DEVICE bool take_utc() {
    if (!(text_.take('Z') || text_.take_word("utc") || text_.take_word("gmt"))) return false;
    if (offset_ == kNoOffset) offset_ = 0;  // an offset stands, as the zone's name only labels it
    return true;
  }

  HARROW_HOST_DEVICE bool take_zone_name() {
    abbreviation_ = take_abbreviation(text_);
    return abbreviation_ != 0;
  }

  HARROW_HOST_DEVICE bool take_offset() {
    const bool is_behind = text_.take('-');
    int hours = 0;
    int minutes = 0;
    if (!(is_behind || text_.take('+')) || !text_.take_number(2, 2, hours)) return false;
    if ((text_.take(':') || text_.at_digit()) && !text_.take_number(2, 2, minutes)) return false;
    offset_ = (is_behind ? -60 : 60) * (hours * 60 + minutes);
    return hours < 24 && minutes < 60;
  }

  HARROW_HOST_DEVICE bool take_epoch(std::int64_t units_per_second) {
    // Year 9999. Milliseconds read as seconds lie beyond it, so that mistake is an error.
    constexpr std::uint64_t kSecondsToTheEnd = 253'402'300'800;
    is_epoch_ = true;
    is_before_epoch_ = text_.take('-');
    std::uint64_t units = 0;
    if (!text_.take_natural(UINT64_MAX, units) || units / units_per_second >= kSecondsToTheEnd)
      return false;
    since_epoch_ = static_cast<std::int64_t>(units / units_per_second * kSecond +
                                             units % units_per_second * kSecond / units_per_second);
    return true;
  }

  Cursor text_;
  int year_ = kAbsent;
  int month_ = kAbsent;
  int day_ = kAbsent;
  int day_of_year_ = kAbsent;
  int hour_ = 0;
  int minute_ = 0;
  int second_ = 0;
  std::int64_t fraction_ = 0;
  bool has_half_day_clock_ = false;
  bool is_afternoon_ = false;
  bool is_before_epoch_ = false;
  bool is_epoch_ = false;
  std::int64_t since_epoch_ = 0;
  std::int32_t offset_ = kNoOffset;
  std::uint64_t abbreviation_ = 0;
};

}  // namespace harrow::scalars
