// What a Parquet or Arrow file says about its table beside the columns, such as pandas' index. Some
// of it describes the columns, and other programs trust it over the columns themselves.
#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace harrow::files {

using SchemaPointer = std::shared_ptr<arrow::Schema>;

/// `result` with all of the metadata of `input` that is still true.
SchemaPointer with_metadata_of(const arrow::Schema& input, const arrow::Schema& result,
                               bool joins_files);

/// The schema with the names of its fields, at any depth, and the text of its metadata rewritten.
/// Names that become equal are told apart by `UniqueNames`.
SchemaPointer rewrite_schema(const arrow::Schema& schema,
                             const std::function<std::string(const std::string&)>& rewrite);

/// Polars lists the values of an Enum in its field's metadata, and reads any other value as null.
/// This rewrites those lists, at any depth, as the values were.
std::shared_ptr<arrow::Field> rewrite_enums(
    const std::shared_ptr<arrow::Field>& field,
    const std::function<std::string(const std::string&)>& rewrite);

/// Whether `other` has no value, at any depth, that an Enum of `field` lacks by its type.
bool fits_enums_of(const arrow::Field& field, const arrow::Field& other);

/// An index that pandas stored as a range, and the schema that has it as its last column instead.
struct RangeIndex {
  std::int64_t start;
  std::int64_t step;
  std::int64_t length;
  SchemaPointer schema;
};

std::optional<RangeIndex> named_range_index(const arrow::Schema& schema);

}  // namespace harrow::files
