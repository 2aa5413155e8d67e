#include <charconv>
#include <chrono>
#include <utility>

#include "base/printable.hpp"
#include "fields/text.hpp"
#include "fields/value_reader.hpp"
#include "harrow/regex/values.hpp"

namespace harrow {
namespace {

using fields::ValueReader;
using Kind = scalars::Reader::Kind;

constexpr const char* kTimestampInUtc = "tsu:UTC";

std::optional<ValueReader> plain_reader(std::string_view name) {
  const auto reader = [](const char* arrow_format, Kind kind, std::uint32_t width) {
    return ValueReader{arrow_format, {kind, width}};
  };
  if (name == "int" || name == "int64" || name == "long") return reader("l", Kind::kSigned, 8);
  if (name == "int32") return reader("i", Kind::kSigned, 4);
  if (name == "int16") return reader("s", Kind::kSigned, 2);
  if (name == "int8") return reader("c", Kind::kSigned, 1);
  if (name == "uint64") return reader("L", Kind::kUnsigned, 8);
  if (name == "uint32") return reader("I", Kind::kUnsigned, 4);
  if (name == "uint16") return reader("S", Kind::kUnsigned, 2);
  if (name == "uint8") return reader("C", Kind::kUnsigned, 1);
  if (name == "float" || name == "float64" || name == "double") return reader("g", Kind::kFloat, 8);
  if (name == "float32") return reader("f", Kind::kFloat, 4);
  if (name == "bool" || name == "boolean") return reader("b", Kind::kBoolean, 1);
  return {};
}

/// With its shorthands written out, and each run of spaces as one.
std::string plain_time_format(std::string_view format) {
  constexpr std::string_view kDirectives = "YymdejbBaAHIpMSfzZs%";
  std::string plain;
  for (std::size_t at = 0; at < format.size(); ++at) {
    if (format[at] != '%') {
      if (at == 0 || !fields::is_space(format[at]) || !fields::is_space(format[at - 1]))
        plain += format[at];
      continue;
    }
    const std::string_view directive = format.substr(at++, 2);
    if (directive.size() == 2 && kDirectives.find(directive[1]) != std::string_view::npos) {
      plain += directive;
    } else if (directive == "%F" || directive == "%T") {
      plain += directive == "%F" ? "%Y-%m-%d" : "%H:%M:%S";
    } else {
      throw Error("unknown directive '" + printable(directive) + "' in the time format '" +
                  printable(format) + "': expected % and one of FT" + std::string(kDirectives));
    }
  }
  return plain;
}

std::int64_t units_per_second(std::string_view format) {
  std::int64_t units = 1;
  for (const std::string_view name : {"epoch_s", "epoch_ms", "epoch_us", "epoch_ns"}) {
    if (format == name) return units;
    units *= 1000;
  }
  return 0;
}

std::optional<ValueReader> time_reader(std::string_view spelling) {
  const std::string_view name = spelling.substr(0, spelling.find('['));
  if (name != "date" && name != "timestamp" && name != "timestamptz") return {};
  ValueReader reader = name == "date" ? ValueReader{"tdD", {Kind::kDate, 4}}
                                      : ValueReader{"tsu:", {Kind::kTimestamp, 8}};
  std::int64_t& units = reader.base.time.units_per_second;
  if (const std::string_view brackets = spelling.substr(name.size()); !brackets.empty()) {
    const std::string_view format = fields::trimmed(brackets.substr(1, brackets.size() - 2));
    units = units_per_second(format);
    if (!brackets.ends_with(']') || (units == 0 && format.find('%') == std::string_view::npos)) {
      throw Error("expected a format in the brackets of '" + printable(spelling) + "', as in " +
                  std::string(name) + "[%d/%m/%Y], or epoch_s, epoch_ms, epoch_us or epoch_ns");
    }
    if (units == 0) reader.time_format = plain_time_format(format);
    reader.usual_spelling = fields::FixedTime::of(reader.time_format);
  }
  reader.base.needs_zone =
      name != "date" && (name == "timestamptz" || units != 0 || reader.has_directive("zZs"));
  if (reader.base.needs_zone) reader.arrow_format = kTimestampInUtc;
  return reader;
}

}  // namespace

scalars::Reader ValueReader::view() const {
  scalars::Reader reader = base;
  reader.time.format = time_format.data();
  reader.time.size = time_format.size();
  if (zone)
    reader.zone = {zone->periods.data(), static_cast<std::uint32_t>(zone->periods.size()),
                   zone->repeats};
  return reader;
}

bool ValueReader::has_directive(std::string_view directives) const {
  for (std::size_t at = 0; (at = time_format.find('%', at)) != std::string::npos; at += 2) {
    if (directives.find(time_format[at + 1]) != std::string_view::npos) return true;
  }
  return false;
}

ValueType::ValueType(std::string_view spelling) : spelling_(fields::trimmed(spelling)) {
  if (spelling_ == "string" || spelling_ == "str" || spelling_ == "text") return;
  std::optional<ValueReader> reader = plain_reader(spelling_);
  if (!reader) reader = time_reader(spelling_);
  if (!reader) {
    throw Error("unknown type '" + printable(spelling_) +
                "': expected string, bool, int, int8 to uint64, float, float32, date, timestamp, "
                "timestamptz, or one of the last three and [FORMAT]");
  }
  reader_ = std::make_shared<const ValueReader>(std::move(*reader));
}

ValueType ValueType::with(ValueReader reader) const {
  ValueType changed = *this;
  changed.reader_ = std::make_shared<const ValueReader>(std::move(reader));
  return changed;
}

ValueType ValueType::in_year(Year year) const {
  if (is_text() || reader_->time_format.empty() || reader_->has_directive("Yys")) return *this;
  ValueReader reader = *reader_;
  reader.has_year = true;
  reader.base.time.year = year.number();
  reader.base.time.latest = year.latest_time().value_or(INT64_MAX);
  return with(std::move(reader));
}

ValueType ValueType::in_zone(const TimeZone& zone) const {
  if (is_text() || reader_->base.kind < Kind::kDate) return *this;
  const bool is_time_of_day = !reader_->time_format.empty() && !reader_->has_directive("Yysdej");
  if (is_time_of_day) return *this;
  ValueReader reader = *reader_;
  reader.zone = zone.rules_;
  reader.base.needs_zone = reader.base.kind == Kind::kTimestamp;
  if (reader.base.needs_zone) reader.arrow_format = kTimestampInUtc;
  return with(std::move(reader));
}

std::string_view ValueType::arrow_format() const { return is_text() ? "u" : reader_->arrow_format; }

Year::Year(std::string_view spelling) {
  using namespace std::chrono;
  if (spelling == "recent") {
    // The text's clock may be in any zone.
    const auto latest = floor<microseconds>(system_clock::now()) + days(1);
    number_ = static_cast<int>(year_month_day(floor<days>(latest)).year());
    latest_time_ = latest.time_since_epoch().count();
    return;
  }
  const char* end = spelling.data() + spelling.size();
  if (std::from_chars(spelling.data(), spelling.data() + spelling.size(), number_).ptr != end ||
      number_ < 1 || number_ > 9999) {
    throw Error("the year is a number from 1 to 9999 or 'recent', not '" + printable(spelling) +
                "'");
  }
}

}  // namespace harrow
