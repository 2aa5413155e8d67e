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
  Array matches;
  /// One for each field: an `Array` for text, else `Values`.
  std::vector<std::variant<Array, Values>> columns;
};

/// Reads `status:int,time:timestamp[%d %b, %Y]` as names and their types.
std::vector<std::pair<std::string, ValueType>> parse_types(std::string_view list);

/// A pattern whose first match in each row becomes named and typed fields.
class Extractor {
 public:
  /// A text field for each group that `Pattern::extract` would return.
  explicit Extractor(Pattern pattern, const ExtractOptions& options = {});
  Extractor(Pattern pattern, std::vector<Field> fields);

  const Pattern& pattern() const { return pattern_; }
  const std::vector<Field>& fields() const { return fields_; }

  /// These throw `Error` for a name that no field has.
  void set_type(std::string_view name, ValueType type);
  /// From a list as `parse_types` reads it.
  void set_types(std::string_view list);
  void keep_only(const std::vector<std::string>& names);
  /// For the fields whose format has no year.
  void set_year(Year year) { year_ = year; }

  /// The result is on the host. Throws `ConversionError` unless `on_error` says otherwise.
  Records extract(const Column& column, OnError on_error = OnError::kThrow,
                  Device device = Device::kAuto) const;

 private:
  Field& field_named(std::string_view name);

  Pattern pattern_;
  std::vector<Field> fields_;
  std::optional<Year> year_;
};

}  // namespace harrow
