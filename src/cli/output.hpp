#pragma once

#include <optional>
#include <string>

#include "files/table_writer.hpp"

namespace harrow::cli {

/// The format that a path and `--format` settle, if they do.
std::optional<files::Format> settled_format(const std::string& path,
                                            std::optional<files::Format> asked);

/// A table on its way to a file or to standard output.
class Output {
 public:
  Output(const std::string& path, std::optional<files::Format> asked);

  files::OutputFile& file() { return file_; }
  /// Where nothing settles the format, a table that was read as text keeps its own, unless it goes
  /// to a terminal.
  void start(const std::shared_ptr<arrow::Schema>& schema, files::Format input_format,
             files::WriteOptions options);
  files::TableWriter::PendingWrite prepare(const files::TableWriter::Batch& batch,
                                           const files::Highlights& highlights = {});
  /// After this, only `file().commit()` is left, which hardly fails.
  void finish();

 private:
  std::optional<files::Format> format_;
  files::OutputFile file_;
  std::shared_ptr<arrow::Schema> schema_;
  std::unique_ptr<files::TableWriter> writer_;
};

}  // namespace harrow::cli
