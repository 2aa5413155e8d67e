#pragma once

#include <cstdint>

#include "harrow/layout/portability.hpp"

namespace harrow::scalars {

inline constexpr std::int64_t kSecond = 1'000'000;  // in microseconds
inline constexpr std::int64_t kDaySeconds = 86'400;
/// After 400 years the calendar repeats, with its weekdays.
inline constexpr std::int64_t kCycleDays = 146'097;

HARROW_INLINE constexpr std::int64_t floor_divide(std::int64_t value, std::int64_t divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

/// Since 1970, to the first of a month. Month 13 is the next January.
HARROW_INLINE constexpr std::int64_t days_before(int year, int month) {
  // Years that begin in March end with their leap day. One cycle more keeps them positive.
  const int years = year + 400 - (month < 3 ? 1 : 0);
  const int months = month < 3 ? month + 9 : month - 3;
  constexpr std::int64_t kDaysTo1970 = 719'468;
  return 365 * years + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5 - kCycleDays -
         kDaysTo1970;
}

}  // namespace harrow::scalars
