#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "files/values/read_options.hpp"

namespace harrow::files {

/// How a delimited file is arranged.
struct CsvLayout {
  CsvDialect dialect;
  std::vector<std::string> names;
  /// What comes before the first row: the header and all above it.
  std::size_t bytes_before_rows = 0;
  /// The records above the header that are not blank.
  std::size_t titles = 0;
  /// Whether the first title could as well head a single column, whose text holds the delimiter.
  bool may_be_one_column = false;
};

/// Finds the layout from the start of a file, or nothing if that has no whole record. The header is
/// the record that names the first of `options.columns`, else the first that is as wide as most.
/// `is_all` says that the sample is the whole file.
std::optional<CsvLayout> find_csv_layout(std::string_view sample, bool is_all,
                                         const ReadOptions& options, const std::string& file_name);

}  // namespace harrow::files
