// Arrow's kernels and writers do not take every type. These give the same values in types they do,
// at any depth. `name` is the column's, for errors.
#pragma once

#include <arrow/type_fwd.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace harrow::files {

using ArrayPointer = std::shared_ptr<arrow::Array>;
using TypePointer = std::shared_ptr<arrow::DataType>;

/// Strings or binary values in any layout, or a dictionary of them.
bool holds_text(const arrow::DataType& type);

bool is_extension(const arrow::DataType& type, std::string_view extension_name);
inline bool holds_json(const arrow::DataType& type) { return is_extension(type, "arrow.json"); }

/// What lies under an extension type. Any other array is its own.
ArrayPointer storage_of(const ArrayPointer& array);

/// A struct, a list or a map with these fields in place of its own. Any other type stays.
TypePointer with_fields(const TypePointer& type, const arrow::FieldVector& fields);

/// The columns with exactly this name or, if there is none, with the same but for case and spaces.
std::vector<int> columns_named(const arrow::Schema& schema, const std::string& name);

/// Arrow's own `MakeEmpty` fails on an extension type within another type.
std::shared_ptr<arrow::RecordBatch> empty_batch(const std::shared_ptr<arrow::Schema>& schema);

/// A batch of lines with these in their place. Its other columns come from folders' names, so each
/// has one value.
std::shared_ptr<arrow::RecordBatch> with_lines(const arrow::RecordBatch& batch,
                                               const ArrayPointer& lines);

/// The rows of a batch for which `kept` is true. Without it, all.
std::shared_ptr<arrow::RecordBatch> filter(const std::shared_ptr<arrow::RecordBatch>& batch,
                                           const std::shared_ptr<arrow::BooleanArray>& kept);

ArrayPointer cast(const ArrayPointer& array, const std::shared_ptr<arrow::DataType>& type,
                  const std::string& name);

/// Views become large strings or large binary values.
ArrayPointer without_views(const ArrayPointer& array, const std::string& name);

/// Dictionaries become their values. An array that has none is returned as it is.
ArrayPointer without_dictionaries(const ArrayPointer& array, const std::string& name);

/// Text of any type, with the same bytes.
std::shared_ptr<arrow::BinaryArray> as_bytes(const ArrayPointer& texts);

}  // namespace harrow::files
