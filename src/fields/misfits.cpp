#include "fields/misfits.hpp"

#include "base/printable.hpp"
#include "fields/text.hpp"
#include "fields/value_reader.hpp"

namespace harrow::fields {
namespace {

/// For a time that is well spelt.
std::string trouble_with_zone(std::string_view text, const ValueReader& reader) {
  Moment moment;
  if (reader.base.kind < scalars::Reader::Kind::kDate ||
      !scalars::TimeScanner({text.data(), text.data() + text.size()})
           .read(reader.view().time, moment))
    return "";
  if (moment.abbreviation != 0) {
    return ": its zone's abbreviation is unknown or has several meanings, so give the zone with "
           "--timezone (timezone= in Python)";
  }
  if (!reader.zone) return ": it names no zone, so give --timezone (timezone= in Python)";
  return ": the clocks of " + reader.zone->name + " showed that time twice, or never";
}

}  // namespace

void check_convertible(const ValueType& type, std::string_view name) {
  const ValueReader& reader = type.reader();
  if (reader.has_year || !reader.has_directive("dej") || reader.has_directive("Yys")) return;
  throw Error(printable("'" + std::string(name) + "' as " + type.spelling()) +
              " has a day but no year: give --year N, or --year recent for the latest that is "
              "not in the future (year= in Python)");
}

void refuse_value(std::size_t row, std::string_view text, const ValueType& type,
                  std::string_view name) {
  constexpr std::size_t kLongestShown = 60;
  text = trimmed(text);
  const std::string shown =
      std::string(text.substr(0, kLongestShown)) + (text.size() > kLongestShown ? "..." : "");
  throw ConversionError(row,
                        printable("cannot read '" + shown + "' in '" + std::string(name) + "' as " +
                                  type.spelling() + trouble_with_zone(text, type.reader())));
}

}  // namespace harrow::fields
