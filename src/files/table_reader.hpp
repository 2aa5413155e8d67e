#pragma once

#include <arrow/type_fwd.h>

#include <memory>
#include <string>

#include "files/input_file.hpp"
#include "harrow/regex/column.hpp"

namespace harrow::files {

/// A file as batches of rows, whose size does not grow with the file.
class TableReader {
 public:
  TableReader() = default;
  TableReader(const TableReader&) = delete;
  TableReader& operator=(const TableReader&) = delete;
  virtual ~TableReader() = default;

  virtual std::shared_ptr<arrow::Schema> schema() const = 0;
  /// Null at the end.
  virtual std::shared_ptr<arrow::RecordBatch> next() = 0;
};

/// Tells the kind of file from its first bytes. Text becomes a column `line` of this encoding.
/// The file must outlive the reader.
std::unique_ptr<TableReader> open_table(InputFile& file, Encoding encoding);

/// `start` is what has already been read.
std::unique_ptr<TableReader> read_lines(InputFile& file, std::string_view start, Encoding encoding);
std::unique_ptr<TableReader> read_parquet(InputFile& file);
std::unique_ptr<TableReader> read_arrow(InputFile& file);

}  // namespace harrow::files
