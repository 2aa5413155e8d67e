#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fields/fixed_time.hpp"
#include "scalars/reader.hpp"

namespace harrow::fields {

struct ZoneRules {
  std::string name;
  std::vector<scalars::Period> periods;
  bool repeats = false;
};

/// A reader with all that it points to, and the host's short cuts.
struct ValueReader {
  /// Valid while this stays as it is.
  scalars::Reader view() const;
  /// Whether its time format has one of these.
  bool has_directive(std::string_view directives) const;

  const char* arrow_format;
  scalars::Reader base;
  std::string time_format;
  std::optional<FixedTime> usual_spelling;
  std::shared_ptr<const ZoneRules> zone;
  bool has_year = false;  // from outside the text
};

}  // namespace harrow::fields
