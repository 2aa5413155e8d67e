#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "harrow/regex/pattern.hpp"
#include "harrow/regex/values.hpp"

namespace harrow {

/// A column of an extractor's result.
struct Field {
  std::string name;
  /// In each row, the first of these that is set gives the value.
  std::vector<Group> groups;
  ValueType type;
};

struct Records {
  /// The struct of text groups that the columns come from. It is null where a row has no match.
  /// From `extract_all` it is a list of them, and the columns have a value for each item.
  Array matches;
  /// One for each field: an `Array` for text, else `Values`.
  std::vector<std::variant<Array, Values>> columns;
};

/// Reads `status:int,time:timestamp[%d %b, %Y]` as names and their types.
std::vector<std::pair<std::string, ValueType>> parse_types(std::string_view list);

/// Named fields, and how their text becomes values.
class FieldList {
 public:
  const std::vector<Field>& fields() const { return fields_; }

  /// These throw `Error` for a name that no field has.
  void set_type(std::string_view name, ValueType type);
  /// From a list as `parse_types` reads it.
  void set_types(std::string_view list);
  void keep_only(const std::vector<std::string>& names);
  /// For the fields whose format has no year.
  void set_year(Year year) { year_ = year; }
  /// For the times that name no zone.
  void set_zone(TimeZone zone) { zone_ = std::move(zone); }

 protected:
  explicit FieldList(std::vector<Field> fields) : fields_(std::move(fields)) {}

  ValueType type_of(const Field& field) const;
  /// `matches` has a child for each group of each field, or is a list of such structs.
  Records records_of(Array matches, const Column& column, OnError on_error) const;

  std::vector<Field> fields_;

 private:
  Field& field_named(std::string_view name);

  std::optional<Year> year_;
  std::optional<TimeZone> zone_;
};

/// A pattern whose first match in each row becomes named and typed fields.
class Extractor : public FieldList {
 public:
  /// A text field for each group that `Pattern::extract` would return.
  explicit Extractor(Pattern pattern, const ExtractOptions& options = {});
  Extractor(Pattern pattern, std::vector<Field> fields);

  const Pattern& pattern() const { return pattern_; }

  /// The result is on the host. Throws `ConversionError` unless `on_error` says otherwise.
  Records extract(const Column& column, OnError on_error = OnError::kThrow,
                  Device device = Device::kAuto) const;
  /// Likewise, for every match.
  Records extract_all(const Column& column, OnError on_error = OnError::kThrow,
                      Device device = Device::kAuto) const;

  /// For a column on a device: a struct of the fields, which stays there.
  Array extract_on_device(const Column& column, OnError on_error = OnError::kThrow) const;
  /// Likewise, with a list of such structs for each row.
  Array extract_all_on_device(const Column& column, OnError on_error = OnError::kThrow) const;

 private:
  ExtractOptions wanted_groups() const;
  Array device_fields_of(const Array& matches, const Column& column, OnError on_error) const;

  Pattern pattern_;
};

}  // namespace harrow
