#include <cctz/time_zone.h>

#include "base/printable.hpp"
#include "fields/value_reader.hpp"
#include "harrow/regex/values.hpp"

namespace harrow {

TimeZone::TimeZone(std::string_view name) {
  fields::ZoneRules rules{std::string(name)};
  cctz::time_zone zone;
  // The library would take a path too.
  if (name.empty() || name[0] == '/' || name.find_first_of(".:") != std::string_view::npos ||
      !cctz::load_time_zone(rules.name, &zone)) {
    throw Error("unknown time zone '" + printable(name) +
                "': expected a name from the system's database (tzdata), such as Europe/Berlin");
  }
  auto time = cctz::convert(cctz::civil_second(-1), cctz::utc_time_zone());
  cctz::time_zone::civil_transition change;
  while (true) {
    const cctz::time_zone::absolute_lookup period = zone.lookup(time);
    scalars::Cursor letters{period.abbr, period.abbr + std::strlen(period.abbr)};
    rules.periods.push_back(
        {time.time_since_epoch().count(), period.offset, take_abbreviation(letters)});
    if (!zone.next_transition(time, &change)) break;
    time = cctz::convert(change.from, cctz::fixed_time_zone(cctz::seconds(period.offset)));
  }
  // The library writes out 400 years of a rule that has no end.
  constexpr int kLaterThanAnyLaw = 2300;
  rules.repeats = change.to.year() > kLaterThanAnyLaw;
  rules_ = std::make_shared<const fields::ZoneRules>(std::move(rules));
}

}  // namespace harrow
