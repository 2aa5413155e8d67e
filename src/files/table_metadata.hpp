// What a Parquet or Arrow file says about its table beside the columns, such as pandas' index. Some
// of it describes the columns, and other programs trust it over the columns themselves.
#pragma once

#include <arrow/type_fwd.h>

#include <functional>
#include <memory>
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

}  // namespace harrow::files
