// Every string of a column, however deep it lies: in structs, lists, maps, dictionaries and JSON
// text. Each array of them is handed over whole, and the column keeps its type.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "files/values/plain_arrays.hpp"

namespace harrow::files {

using RowOf = std::function<std::int64_t(std::int64_t)>;

struct Strings {
  ArrayPointer values;
  /// From a value's index to the column's row.
  RowOf row_of = std::identity();
  /// In JSON text, for each value the index of the outermost key that it is or lies under, or -1.
  std::vector<std::int64_t> keys;
};

struct StringRewriter {
  /// Returns a new value for each. It gets a dictionary's values once, used or not.
  std::function<ArrayPointer(const Strings&)> rewrite;
  /// Optional. Gets the strings as the rows have them, and what they became unless they are coded
  /// by a dictionary.
  std::function<void(const Strings&, const ArrayPointer&)> observe;
  /// Optional. Gets the integers, decimals and JSON's numbers, as text. Without it, JSON's numbers
  /// and booleans are rewritten too, and become strings if they change.
  std::function<void(const Strings&)> observe_numbers;
};

/// Keys of one object or map that become equal are told apart by `UniqueNames`. `name` is the
/// column's, for errors.
ArrayPointer rewrite_strings(const ArrayPointer& column, const StringRewriter& rewriter,
                             const std::string& name);

/// For an array of JSON texts. The result is plain strings.
ArrayPointer rewrite_json_strings(const Strings& texts, const StringRewriter& rewriter);

}  // namespace harrow::files
