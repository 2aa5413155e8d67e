#include <charconv>
#include <chrono>
#include <cstring>
#include <utility>

#include "base/buffer.hpp"
#include "base/printable.hpp"
#include "fields/text.hpp"
#include "fields/value_reader.hpp"
#include "harrow/regex/values.hpp"

namespace harrow {
namespace {

using fields::TimeFormat;
using fields::ValueReader;

template <class T>
bool store(T value, void* to) {
  std::memcpy(to, &value, sizeof value);
  return true;
}

/// Up to eight digits as one word, with no branch on how many there are. Otherwise -1.
std::int64_t short_number(std::string_view text) {
  constexpr std::uint64_t kEachByte = 0x0101'0101'0101'0101;
  if (text.size() > sizeof(std::uint64_t)) return -1;
  // The shift drops what follows the text, and leaves leading zeros.
  std::uint64_t digits = (load_unaligned<std::uint64_t>(text.data()) ^ '0' * kEachByte)
                         << 8 * (8 - text.size());
  if (((digits | (digits + 6 * kEachByte)) & 0xF0 * kEachByte) != 0) return -1;
  digits = (digits * 10 + (digits >> 8)) & 0x00FF'00FF'00FF'00FF;
  digits = (digits * 100 + (digits >> 16)) & 0x0000'FFFF'0000'FFFF;
  return static_cast<std::uint32_t>(digits * 10'000 + (digits >> 32));
}

template <class T>
bool read_number(std::string_view text, const TimeFormat& /*format*/, void* value) {
  if constexpr (std::is_integral_v<T>) {
    if (const std::int64_t number = short_number(text); number >= 0) {
      return std::in_range<T>(number) && store(static_cast<T>(number), value);
    }
  }
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  T number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() && store(number, value);
}

bool read_boolean(std::string_view text, const TimeFormat& /*format*/, void* value) {
  constexpr std::string_view kFalseThenTrue[] = {"false", "true", "0", "1", "no",  "yes",
                                                 "f",     "t",    "n", "y", "off", "on"};
  for (std::size_t i = 0; i < std::size(kFalseThenTrue); ++i) {
    if (fields::equals_ignoring_case(text, kFalseThenTrue[i])) return store(i % 2 == 1, value);
  }
  return false;
}

bool read_date(std::string_view text, const TimeFormat& format, void* value) {
  const auto moment = format.read(text);
  if (!moment) return false;
  const auto days = floor<std::chrono::days>(std::chrono::microseconds(moment->microseconds));
  return store(static_cast<std::int32_t>(days.count()), value);
}

template <bool NeedsZone>
bool read_timestamp(std::string_view text, const TimeFormat& format, void* value) {
  const auto moment = format.read(text);
  return moment && (!NeedsZone || moment->microseconds_ahead_of_utc) &&
         store(moment->microseconds - moment->microseconds_ahead_of_utc.value_or(0), value);
}

template <class T>
ValueReader numbers(const char* arrow_format) {
  return {arrow_format, sizeof(T), read_number<T>};
}

std::optional<ValueReader> plain_reader(std::string_view name) {
  if (name == "int" || name == "int64" || name == "long") return numbers<std::int64_t>("l");
  if (name == "int32") return numbers<std::int32_t>("i");
  if (name == "int16") return numbers<std::int16_t>("s");
  if (name == "int8") return numbers<std::int8_t>("c");
  if (name == "uint64") return numbers<std::uint64_t>("L");
  if (name == "uint32") return numbers<std::uint32_t>("I");
  if (name == "uint16") return numbers<std::uint16_t>("S");
  if (name == "uint8") return numbers<std::uint8_t>("C");
  if (name == "float" || name == "float64" || name == "double") return numbers<double>("g");
  if (name == "float32") return numbers<float>("f");
  if (name == "bool" || name == "boolean") return ValueReader{"b", sizeof(bool), read_boolean};
  return {};
}

std::optional<ValueReader> time_reader(std::string_view spelling) {
  const std::string_view name = spelling.substr(0, spelling.find('['));
  if (name != "date" && name != "timestamp" && name != "timestamptz") return {};
  const std::string_view brackets = spelling.substr(name.size());
  TimeFormat format;
  if (!brackets.empty()) {
    if (!brackets.ends_with(']') || brackets.find('%') == std::string_view::npos) {
      throw Error("expected a format in the brackets of '" + printable(spelling) + "', as in " +
                  std::string(name) + "[%d/%m/%Y]");
    }
    format = TimeFormat(fields::trimmed(brackets.substr(1, brackets.size() - 2)));
  }
  if (name == "date") return ValueReader{"tdD", sizeof(std::int32_t), read_date, format};
  if (name == "timestamptz" || format.has_zone()) {
    return ValueReader{"tsu:UTC", sizeof(std::int64_t), read_timestamp<true>, format};
  }
  return ValueReader{"tsu:", sizeof(std::int64_t), read_timestamp<false>, format};
}

}  // namespace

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

ValueType ValueType::in_year(Year year) const {
  if (is_text()) return *this;
  ValueReader reader = *reader_;
  reader.time_format.set_year(year);
  ValueType dated = *this;
  dated.reader_ = std::make_shared<const ValueReader>(std::move(reader));
  return dated;
}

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
