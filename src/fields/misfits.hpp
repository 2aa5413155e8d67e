#pragma once

#include <string_view>

#include "harrow/regex/values.hpp"

namespace harrow::fields {

/// Throws `Error` if no text could be a value of the type. `name` is the column's.
void check_convertible(const ValueType& type, std::string_view name);

/// Throws the `ConversionError` for text that is not such a value.
[[noreturn]] void refuse_value(std::size_t row, std::string_view text, const ValueType& type,
                               std::string_view name);

}  // namespace harrow::fields
