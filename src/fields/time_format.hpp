#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "fields/fixed_time.hpp"
#include "harrow/regex/values.hpp"

namespace harrow::fields {

/// ISO 8601, or a format as Python's `strptime` reads it in English. The C library's `strptime`
/// depends on the locale, has no fractions of a second, and accepts the 30th of February.
class TimeFormat {
 public:
  TimeFormat() = default;
  /// Throws `Error` for an unknown directive.
  explicit TimeFormat(std::string_view format);

  bool has_zone() const { return has_any("zZs"); }
  /// Whether it has a day, and neither it nor `set_year` tells of which year.
  bool lacks_year() const { return !year_ && has_any("dej") && !has_any("Yys"); }
  /// A format that has a year keeps it.
  void set_year(Year year);
  std::optional<Moment> read(std::string_view text) const;

 private:
  bool has_any(std::string_view directives) const;

  std::string format_;  // with its shorthands written out; empty for ISO 8601
  std::optional<FixedTime> usual_spelling_;
  std::optional<Year> year_;
};

}  // namespace harrow::fields
