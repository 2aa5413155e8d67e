#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "fields/fixed_time.hpp"

namespace harrow::fields {

/// ISO 8601, or a format as Python's `strptime` reads it in English. The C library's `strptime`
/// depends on the locale, has no fractions of a second, and accepts the 30th of February.
class TimeFormat {
 public:
  TimeFormat() = default;
  /// Throws `Error` for an unknown directive.
  explicit TimeFormat(std::string_view format);

  bool has_zone() const;
  std::optional<Moment> read(std::string_view text) const;

 private:
  std::string format_;  // with its shorthands written out; empty for ISO 8601
  std::optional<FixedTime> usual_spelling_;
};

}  // namespace harrow::fields
