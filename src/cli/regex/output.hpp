#pragma once

#include <optional>
#include <string>

#include "cli/regex/transform.hpp"
#include "files/write/source_writer.hpp"

namespace harrow::cli {

/// A table on its way to a file or to standard output.
class Output {
 public:
  Output(const std::string& path, std::optional<files::Format> asked);

  files::OutputFile& file() { return file_; }
  /// For one that replaces an input: it stays what that is, whatever its name says.
  void keep_form_of(const std::string& path, const files::ReadOptions& options);
  /// The format that its name or `--format` settles, if one does.
  std::optional<files::Format> format() const;
  /// Whether nothing asks for another form than that of an input with this format and path.
  bool can_write_back(files::Format format, const std::string& input_path) const;

  /// Where nothing settles the format, a table that was read as text keeps its own, unless it goes
  /// to a terminal.
  void start(const std::shared_ptr<arrow::Schema>& schema, files::Format input_format,
             files::WriteOptions options);
  /// In place of `start`: rows stay as they were spelt.
  void start_writing_back(const files::FileHead& head, files::Selection selection);
  /// `selected` was made from `rows`.
  files::TableWriter::PendingWrite prepare(const files::SourcedRows& rows, const Selected& selected,
                                           const files::Highlights& highlights = {});
  /// After this, only `file().commit()` is left, which hardly fails.
  void finish();

 private:
  std::optional<files::Format> asked_;
  files::OutputFile file_;
  files::Endings endings_;
  std::shared_ptr<arrow::Schema> schema_;
  // One of these does the writing.
  std::unique_ptr<files::TableWriter> writer_;
  std::optional<files::SourceWriter> source_writer_;
};

}  // namespace harrow::cli
