// A field within a column of structs or of JSON objects, or of JSON within structs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "files/values/rewrite_strings.hpp"

namespace harrow::files {

/// For errors about a row's JSON.
struct RowPlaces {
  std::string file;
  RowOf line_of;
};

class NestedField {
 public:
  /// The column itself.
  NestedField() = default;
  /// `path` is as `b.c`. A name may have dots of its own. Within JSON, any path may be there.
  static std::optional<NestedField> find(const arrow::DataType& column, const std::string& path);

  bool is_nested() const { return !children_.empty() || is_in_json(); }
  bool is_in_json() const { return !json_path_.empty(); }
  /// Whether one of the two is the other, or lies within it.
  bool overlaps(const NestedField& other) const;
  TypePointer type_in(TypePointer column) const;

  /// Null where a row has no such field. What lies in JSON is JSON.
  ArrayPointer values(const ArrayPointer& column, const RowPlaces& places) const;
  /// The column with `change` of those values in their place. They keep their type.
  ArrayPointer changed(const ArrayPointer& column, const RowPlaces& places,
                       const std::function<ArrayPointer(const ArrayPointer&)>& change) const;
  /// The same for the description of a column.
  using FieldPointer = std::shared_ptr<arrow::Field>;
  FieldPointer changed(const FieldPointer& column,
                       const std::function<FieldPointer(const FieldPointer&)>& change) const;

 private:
  NestedField in_first_child() const;

  std::vector<int> children_;
  std::string json_path_;
};

/// Strings as their values, and all else as it is spelt.
ArrayPointer json_as_text(const ArrayPointer& json);

}  // namespace harrow::files
