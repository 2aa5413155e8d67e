#include "fields/time_format.hpp"

#include <array>
#include <charconv>
#include <chrono>
#include <span>

#include "base/printable.hpp"
#include "fields/text.hpp"
#include "harrow/regex/error.hpp"

namespace harrow::fields {
namespace {

/// As for `strptime`.
constexpr int kYearOfClockTimes = 1900;
constexpr int kMostYearsBetweenLeapDays = 8;
constexpr std::string_view kDirectives = "YymdejbBaAHIpMSfzZs%";
constexpr std::string_view kMonths[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};
constexpr std::string_view kWeekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                          "friday", "saturday", "sunday"};

/// Takes the parts of a time from the front of a text. Each step says whether its part was there.
class TimeScanner {
 public:
  explicit TimeScanner(std::string_view text) : rest_(text) {}

  bool take_format(std::string_view format) {
    for (std::size_t at = 0; at < format.size(); ++at) {
      if (!(format[at] == '%'      ? take_directive(format[++at])
            : is_space(format[at]) ? take_spaces()
                                   : take(format[at]))) {
        return false;
      }
    }
    return true;
  }

  bool take_iso_8601() {
    if (!take_number(4, 4, year_)) return false;
    const bool has_dashes = take('-');
    if (!take_number(2, 2, month_) || take('-') != has_dashes || !take_number(2, 2, day_)) {
      return false;
    }
    if (rest_.empty()) return true;
    if (!(take('T') || take(' ')) || !take_number(2, 2, hour_)) return false;
    take(':');
    if (!take_number(2, 2, minute_)) return false;
    if (take(':') || at_digit()) {
      if (!take_number(2, 2, second_)) return false;
      if ((take('.') || take(',')) && !take_fraction()) return false;
    }
    take(' ');
    return rest_.empty() || take_utc() || take_offset();
  }

  /// Nothing if text is left over, or if there is no such day or time.
  std::optional<Moment> moment(int default_year) const {
    if (!rest_.empty()) return {};
    if (is_epoch_) {
      return Moment{epoch_seconds_ * kSecond + (is_before_epoch_ ? -fraction_ : fraction_), 0};
    }
    const auto today = date_in(year_ == kAbsent ? default_year : year_);
    if (!today || hour_ > 23 || minute_ > 59 || second_ > 60) return {};
    const int hour = has_half_day_clock_ ? hour_ % 12 + (is_afternoon_ ? 12 : 0) : hour_;
    const std::int64_t minutes = (today->time_since_epoch().count() * 24 + hour) * 60 + minute_;
    return Moment{(minutes * 60 + second_) * kSecond + fraction_, offset_};
  }

 private:
  static constexpr int kAbsent = -1;

  /// A month or a day beside the day of the year must agree with it.
  std::optional<std::chrono::sys_days> date_in(int year_number) const {
    using namespace std::chrono;
    const year given(year_number);
    const year_month_day implied =
        day_of_year_ == kAbsent
            ? given / January / 1
            : year_month_day(sys_days(given / January / 1) + days(day_of_year_ - 1));
    const year_month_day date{given, month_ == kAbsent ? implied.month() : month(month_),
                              day_ == kAbsent ? implied.day() : day(day_)};
    if (!date.ok() || (day_of_year_ != kAbsent && date != implied)) return {};
    return date;
  }

  bool take_directive(char directive) {
    int ignored = 0;
    switch (directive) {
      case 'Y': return take_number(4, 4, year_);
      case 'y': return take_short_year();
      case 'm': return take_number(1, 2, month_);
      case 'd':
      case 'e': take(' '); return take_number(1, 2, day_);
      case 'j': return take_number(1, 3, day_of_year_);
      case 'b':
      case 'B': return take_name(kMonths, month_);
      case 'a':
      case 'A': return take_name(kWeekdays, ignored);
      case 'H': has_half_day_clock_ = false; return take_number(1, 2, hour_);
      case 'I':
        has_half_day_clock_ = true;
        return take_number(1, 2, hour_) && hour_ >= 1 && hour_ <= 12;
      case 'p': is_afternoon_ = take_word("pm"); return is_afternoon_ || take_word("am");
      case 'M': return take_number(1, 2, minute_);
      case 'S': return take_number(1, 2, second_);
      case 'f': return take_fraction();
      case 'z': return take_utc() || take_offset();
      case 'Z': return take_utc();
      case 's': return take_epoch_seconds();
      default: return take('%');
    }
  }

  bool at_digit() const { return !rest_.empty() && is_digit(rest_[0]); }

  bool take(char c) {
    if (rest_.empty() || ascii_lower(rest_[0]) != ascii_lower(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool take_word(std::string_view word) {
    if (!equals_ignoring_case(rest_.substr(0, word.size()), word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  bool take_spaces() {
    const std::size_t before = rest_.size();
    while (!rest_.empty() && is_space(rest_[0])) rest_.remove_prefix(1);
    return rest_.size() < before;
  }

  bool take_number(int least_digits, int most_digits, int& number) {
    int digits = 0;
    for (number = 0; digits < most_digits && at_digit(); ++digits, rest_.remove_prefix(1)) {
      number = number * 10 + (rest_[0] - '0');
    }
    return digits >= least_digits;
  }

  bool take_short_year() {
    if (!take_number(2, 2, year_)) return false;
    year_ += year_ < 69 ? 2000 : 1900;
    return true;
  }

  /// A name in full, or its first three letters.
  bool take_name(std::span<const std::string_view> names, int& number) {
    if (rest_.size() < 3) return false;
    const std::array start{ascii_lower(rest_[0]), ascii_lower(rest_[1]), ascii_lower(rest_[2])};
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (!std::equal(start.begin(), start.end(), names[i].begin())) continue;
      number = static_cast<int>(i) + 1;
      rest_.remove_prefix(3);
      take_word(names[i].substr(3));
      return true;
    }
    return false;
  }

  bool take_fraction() {
    if (!at_digit()) return false;
    for (std::int64_t unit = kSecond / 10; at_digit(); unit /= 10, rest_.remove_prefix(1)) {
      fraction_ += unit * (rest_[0] - '0');
    }
    return true;
  }

  bool take_utc() {
    if (at_digit() || !(take('Z') || take_word("utc") || take_word("gmt"))) return false;
    offset_ = offset_.value_or(0);  // an offset stands, as the zone's name only labels it
    return true;
  }

  bool take_offset() {
    const bool is_behind = take('-');
    int hours = 0;
    int minutes = 0;
    if (!(is_behind || take('+')) || !take_number(2, 2, hours)) return false;
    if ((take(':') || at_digit()) && !take_number(2, 2, minutes)) return false;
    offset_ = (is_behind ? -kSecond : kSecond) * 60 * (hours * 60 + minutes);
    return hours < 24 && minutes < 60;
  }

  bool take_epoch_seconds() {
    // Year 9999. Milliseconds read as seconds lie beyond it, so that mistake is an error.
    constexpr std::int64_t kLatest = 253'402'300'799;
    std::int64_t seconds = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), seconds);
    is_before_epoch_ = rest_.starts_with('-');
    rest_.remove_prefix(end - rest_.data());
    epoch_seconds_ = seconds;
    is_epoch_ = true;
    return error == std::errc() && seconds >= -kLatest && seconds <= kLatest;
  }

  std::string_view rest_;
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
  std::int64_t epoch_seconds_ = 0;
  std::optional<std::int64_t> offset_;
};

}  // namespace

TimeFormat::TimeFormat(std::string_view format) {
  for (std::size_t at = 0; at < format.size(); ++at) {
    if (format[at] != '%') {
      const bool repeats_space = at > 0 && is_space(format[at]) && is_space(format[at - 1]);
      if (!repeats_space) format_ += format[at];
      continue;
    }
    const std::string_view directive = format.substr(at++, 2);
    if (directive.size() == 2 && kDirectives.find(directive[1]) != std::string_view::npos) {
      format_ += directive;
    } else if (directive == "%F" || directive == "%T") {
      format_ += directive == "%F" ? "%Y-%m-%d" : "%H:%M:%S";
    } else {
      throw Error("unknown directive '" + printable(directive) + "' in the time format '" +
                  printable(format) + "': expected % and one of FT" + std::string(kDirectives));
    }
  }
  usual_spelling_ = FixedTime::of(format_);
}

void TimeFormat::set_year(Year year) {
  if (!format_.empty() && !has_any("Yys")) year_ = year;
}

bool TimeFormat::has_any(std::string_view directives) const {
  for (std::size_t at = 0; (at = format_.find('%', at)) != std::string::npos; at += 2) {
    if (directives.find(format_[at + 1]) != std::string_view::npos) return true;
  }
  return false;
}

std::optional<Moment> TimeFormat::read(std::string_view text) const {
  std::optional<Moment> moment = usual_spelling_ ? usual_spelling_->read(text) : std::nullopt;
  if (moment) return moment;
  TimeScanner scanner(text);
  if (!(format_.empty() ? scanner.take_iso_8601() : scanner.take_format(format_))) return {};
  const int year = year_ ? year_->number() : kYearOfClockTimes;
  const std::optional<std::int64_t> latest = year_ ? year_->latest_time() : std::nullopt;
  if (!latest) return scanner.moment(year);
  for (int years_back = 0; years_back <= kMostYearsBetweenLeapDays; ++years_back) {
    moment = scanner.moment(year - years_back);
    if (moment && moment->microseconds <= *latest) return moment;
  }
  return {};
}

}  // namespace harrow::fields
