#pragma once

#include <arrow/type_fwd.h>

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "files/io/format.hpp"
#include "files/io/output_file.hpp"

namespace parquet {
class FileMetaData;
}

namespace harrow::files {

struct WriteOptions {
  Format format = Format::kText;
  Compression compression = Compression::kNone;
  /// Whether text has a header even over a single column.
  bool always_header = false;
  /// Whether CSV cells that a spreadsheet would run as formulas get a leading apostrophe.
  bool guard_formulas = false;
  /// For encoding Parquet columns side by side.
  std::size_t threads = 1;
  /// Whether some of the input's rows are left out, so that a dictionary must not keep their
  /// values.
  bool drops_rows = false;
  std::shared_ptr<const parquet::FileMetaData> input_footer;
};

/// The matches that plain lines and aligned tables show in colour.
struct Highlights {
  using Span = std::pair<std::size_t, std::size_t>;  // in code points

  int column = -1;
  std::vector<std::vector<Span>> by_row;
};

class TableWriter {
 public:
  using Batch = std::shared_ptr<arrow::RecordBatch>;
  using PendingWrite = std::function<void()>;

  TableWriter() = default;
  TableWriter(const TableWriter&) = delete;
  TableWriter& operator=(const TableWriter&) = delete;
  virtual ~TableWriter() = default;

  /// Does the work that any number of threads may do at once. What it returns does the rest, and is
  /// to be called in the order of the rows, one at a time.
  virtual PendingWrite prepare(const Batch& batch, const Highlights& highlights) = 0;
  /// Writes what closes the file. Without this call, a format with a footer does not get one.
  virtual void finish() = 0;
};

/// The file must outlive the writer.
std::unique_ptr<TableWriter> make_writer(OutputFile& file,
                                         const std::shared_ptr<arrow::Schema>& schema,
                                         const WriteOptions& options);

/// For Parquet and Arrow IPC.
std::unique_ptr<TableWriter> make_columnar_writer(OutputFile& file,
                                                  const std::shared_ptr<arrow::Schema>& schema,
                                                  const WriteOptions& options);

}  // namespace harrow::files
