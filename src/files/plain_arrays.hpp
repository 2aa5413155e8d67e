// Arrow's kernels and writers do not take every type. These give the same values in types they do,
// at any depth. `name` is the column's, for errors.
#pragma once

#include <arrow/type_fwd.h>

#include <memory>
#include <string>

namespace harrow::files {

using ArrayPointer = std::shared_ptr<arrow::Array>;

/// Strings or binary values in any layout, or a dictionary of them.
bool holds_text(const arrow::DataType& type);

ArrayPointer cast(const ArrayPointer& array, const std::shared_ptr<arrow::DataType>& type,
                  const std::string& name);

/// Views become large strings or large binary values.
ArrayPointer without_views(const ArrayPointer& array, const std::string& name);

/// Dictionaries become their values. An array that has none is returned as it is.
ArrayPointer without_dictionaries(const ArrayPointer& array, const std::string& name);

}  // namespace harrow::files
