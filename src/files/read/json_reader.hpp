// JSON Lines as a table with a column for each key. Arrow's reader does not serve here: it takes
// strings for timestamps, respells numbers, and refuses keys and types that come late.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "files/read/table_reader.hpp"
#include "files/values/json_objects.hpp"

namespace harrow::files {

/// The keys that have been seen, in order, and the kinds of value under each.
class JsonColumns {
 public:
  struct Column {
    std::string key;
    unsigned kinds = 0;
  };

  /// Reads the file to its end.
  void survey(InputFile& file, const ReadOptions& options);
  void add(std::span<const JsonMember> object, const std::string& file_name);

  const std::vector<Column>& columns() const { return columns_; }
  /// The number of columns if there is no such key. Objects mostly repeat one order: hence `guess`.
  std::size_t find(std::string_view key, std::size_t guess) const;

 private:
  std::vector<Column> columns_;
  std::map<std::string, std::size_t, std::less<>> places_;
};

/// If `columns` is empty, as it is for a pipe, the first batch of lines fills it.
std::unique_ptr<TableReader> read_json_lines(InputFile& file, const ReadOptions& options,
                                             JsonColumns& columns, FileHead& head);
/// One column of JSON, `line`, in which a blank line is a row.
std::unique_ptr<TableReader> read_whole_objects(InputFile& file, const ReadOptions& options,
                                                FileHead& head);

}  // namespace harrow::files
