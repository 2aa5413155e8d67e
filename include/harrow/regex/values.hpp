// Text as numbers, booleans, dates and times.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "harrow/regex/column.hpp"
#include "harrow/regex/error.hpp"

namespace harrow {

namespace fields {
struct ValueReader;
struct ValueData;
struct ZoneRules;
}  // namespace fields

/// The year of times whose format has none, as in syslog.
class Year {
 public:
  /// These throw `Error` unless it is from 1 to 9999, or `recent`.
  explicit Year(int number) : Year(std::to_string(number)) {}
  /// `recent` is the latest year that puts a time no more than a day after now.
  explicit Year(std::string_view spelling);

  /// For `recent`, the last one to try.
  int number() const { return number_; }
  /// In microseconds since 1970. Only `recent` has one.
  std::optional<std::int64_t> latest_time() const { return latest_time_; }

 private:
  int number_ = 0;
  std::optional<std::int64_t> latest_time_;
};

/// The zone of times that name none.
class TimeZone {
 public:
  /// Throws `Error` unless the system's database has it, as it has `Europe/Berlin`.
  explicit TimeZone(std::string_view name);

 private:
  friend class ValueType;

  std::shared_ptr<const fields::ZoneRules> rules_;
};

/// `string`, `bool`, `int`, `int8` to `uint64`, `float`, `float32`, `date`, `timestamp` or
/// `timestamptz`. The last three read ISO 8601, or a format in brackets after the name: one of
/// `strptime`, or `epoch_s` to `epoch_ns`.
class ValueType {
 public:
  ValueType() = default;
  /// Throws `Error` for an unknown name or a bad format.
  explicit ValueType(std::string_view spelling);

  /// The same type, for times in this year if its format has none.
  ValueType in_year(Year year) const;
  /// The same type, for times on this zone's clock if they have no offset. They are then in UTC.
  /// One that the clock showed twice, or never, does not convert.
  ValueType in_zone(const TimeZone& zone) const;

  const std::string& spelling() const { return spelling_; }
  bool is_text() const { return reader_ == nullptr; }
  /// As in the Arrow C Data Interface. Types that have the same can fill one column.
  std::string_view arrow_format() const;
  const fields::ValueReader& reader() const { return *reader_; }

 private:
  ValueType with(fields::ValueReader reader) const;

  std::string spelling_ = "string";
  std::shared_ptr<const fields::ValueReader> reader_;
};

/// What becomes of text that is not a value of its type.
enum class OnError : std::uint8_t { kThrow, kNull };

/// Text that is not a value of its type.
class ConversionError : public Error {
 public:
  ConversionError(std::size_t row, const std::string& problem)
      : Error("row " + std::to_string(row) + ": " + problem), row_(row), problem_(problem) {}

  /// Counted from zero.
  std::size_t row() const noexcept { return row_; }
  /// The message without the row.
  const char* problem() const noexcept { return problem_.what(); }

 private:
  std::size_t row_;
  std::runtime_error problem_;  // a string that is copied without throwing
};

/// An immutable Arrow array of values of one width. Copies share its buffers.
class Values {
 public:
  explicit Values(std::shared_ptr<const fields::ValueData> data) : data_(std::move(data)) {}

  std::size_t size() const;
  bool is_null(std::size_t row) const;
  /// How many nulls stand for text that did not convert.
  std::size_t failures() const;

  /// A date is an `int32_t` of days since 1970, and a timestamp an `int64_t` of microseconds.
  /// Throws `Error` if `T` is not as wide as the values.
  template <class T>
  std::span<const T> as() const {
    return {static_cast<const T*>(values_of_width(sizeof(T))), size()};
  }

  /// Hands the array to any Arrow library without a copy. The receiver releases both structs.
  void export_to(ArrowSchema& schema, ArrowArray& array) const;

 private:
  const void* values_of_width(std::size_t bytes) const;

  std::shared_ptr<const fields::ValueData> data_;
};

/// Spaces round a value are ignored, and a row with nothing else is null. `name` is the column's,
/// for errors. The column cannot be a dictionary, nor the type `string`, nor its format one with a
/// day and no year, unless `in_year` gave it one.
Values convert(const Column& text, const ValueType& type, std::string_view name,
               OnError on_error = OnError::kThrow);

}  // namespace harrow
