#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "files/io/input_file.hpp"
#include "files/values/read_options.hpp"
#include "files/values/source_text.hpp"

namespace parquet {
class FileMetaData;
}

namespace harrow::files {

/// Bounds a batch of short lines that each fill a few of very many columns.
inline constexpr std::size_t kMostCellsInBatch = std::size_t{1} << 20;

/// Some rows of a file, and their numbers in it from 1: of their lines, where the file has those.
struct NumberedRows {
  std::int64_t number(std::int64_t row) const {
    return numbers.empty() ? first_number + row : numbers[row];
  }

  LineEnding ending(std::int64_t row) const {
    return row < std::ssize(endings) ? endings[row] : LineEnding::kLf;
  }

  std::shared_ptr<arrow::RecordBatch> batch;
  std::int64_t first_number = 1;
  std::vector<std::int64_t> numbers;  // where they may have gaps
  /// By place, the text of those of `ReadOptions::columns` in which JSON has other values than
  /// strings.
  std::map<int, std::shared_ptr<arrow::Array>> columns_as_text;
  // With a `SourceUse`, one of these tells how the rows were spelt.
  std::vector<LineEnding> endings;  // of bare lines, up to the last that is not LF
  std::optional<SourceText> source;
  /// By row, where a record has other endings than LF between its lines. Its text has LF for each.
  std::map<std::int64_t, std::vector<LineEnding>> inner_endings;
};

/// A file as batches of rows, whose size does not grow with the file.
class TableReader {
 public:
  TableReader() = default;
  TableReader(const TableReader&) = delete;
  TableReader& operator=(const TableReader&) = delete;
  virtual ~TableReader() = default;

  /// It has no field if the file is too empty to name one.
  virtual std::shared_ptr<arrow::Schema> schema() const = 0;
  /// Nothing at the end.
  virtual std::optional<NumberedRows> next() = 0;
  /// For a reader that does not go through the file's bytes in order.
  virtual std::optional<double> share_read() const { return {}; }
  virtual std::shared_ptr<const parquet::FileMetaData> parquet_footer() const { return nullptr; }
};

// The file must outlive its reader. A reader of text fills in its part of `head`.

/// A column `line`.
std::unique_ptr<TableReader> read_lines(InputFile& file, const ReadOptions& options,
                                        FileHead& head);
/// Those lines, joined into the records that `options.record_start` begins, if there is one.
std::unique_ptr<TableReader> read_records(InputFile& file, const ReadOptions& options,
                                          FileHead& head);
/// CSV and its like. Every column is text.
std::unique_ptr<TableReader> read_delimited(InputFile& file, const ReadOptions& options,
                                            FileHead& head);
std::unique_ptr<TableReader> read_parquet(InputFile& file, const ReadOptions& options);
std::unique_ptr<TableReader> read_arrow(InputFile& file, const ReadOptions& options);

}  // namespace harrow::files
