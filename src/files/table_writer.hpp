#pragma once

#include <arrow/type_fwd.h>

#include <memory>

#include "files/format.hpp"
#include "files/output_file.hpp"

namespace harrow::files {

struct WriteOptions {
  Format format = Format::kText;
  /// Whether text has a header even over a single column.
  bool always_header = false;
  /// Whether CSV cells that a spreadsheet would run as formulas get a leading apostrophe.
  bool guard_formulas = false;
};

class TableWriter {
 public:
  TableWriter() = default;
  TableWriter(const TableWriter&) = delete;
  TableWriter& operator=(const TableWriter&) = delete;
  virtual ~TableWriter() = default;

  virtual void write(const arrow::RecordBatch& batch) = 0;
  /// Writes what closes the file. Without this call, a format with a footer does not get one.
  virtual void finish() {}
};

/// The file must outlive the writer.
std::unique_ptr<TableWriter> make_writer(OutputFile& file,
                                         const std::shared_ptr<arrow::Schema>& schema,
                                         const WriteOptions& options);

/// For Parquet and Arrow IPC.
std::unique_ptr<TableWriter> make_columnar_writer(OutputFile& file,
                                                  const std::shared_ptr<arrow::Schema>& schema,
                                                  Format format);

}  // namespace harrow::files
