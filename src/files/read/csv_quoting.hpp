// Signs that a file's quotes are not those of RFC 4180. Read as such, it would lose rows or cut its
// cells in the wrong places.
#pragma once

#include <cstddef>
#include <string_view>

#include "files/values/csv_records.hpp"

namespace harrow::files {

// `text` is what the record was read from, and `width` the number of the file's columns.

/// Whether quotes hide tabs or line breaks without which its lines are whole rows. Many programs
/// write TSV with no quoting at all.
bool may_have_stray_quotes(const CsvRecord& record, std::string_view text, std::size_t width);

/// Finds a record that does not come out as a proper row, and has `\"` or follows one that ends so.
class EscapedQuoteWatch {
 public:
  /// Takes each record in turn.
  bool sees_them(const CsvRecord& record, std::string_view text, std::size_t width);

 private:
  bool may_be_in_cell_ = false;
};

}  // namespace harrow::files
