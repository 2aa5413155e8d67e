#pragma once

#include <stop_token>

#include "files/input_paths.hpp"
#include "files/json_reader.hpp"

namespace harrow::files {

struct SourcedRows : NumberedRows {
  /// As in "app.log, line 7".
  std::string place(std::int64_t row) const {
    return file + (has_lines ? ", line " : ", row ") + std::to_string(number(row));
  }

  std::string file;
  bool has_lines = true;
  /// Of the regular files among the inputs, up to these rows' end.
  std::uint64_t file_bytes_read = 0;
};

/// Files, one after another, as one table with the columns of the first.
class InputTable {
 public:
  InputTable(std::vector<InputPath> paths, ReadOptions options, std::stop_token stop = {});

  const std::shared_ptr<arrow::Schema>& schema() const { return schema_; }
  /// The format and name of the file that gave the columns.
  Format format() const { return first_format_; }
  const std::string& first_name() const { return first_name_; }

  /// Nothing at the end.
  std::optional<SourcedRows> next();

 private:
  /// Skips files that have no columns. Returns false after the last.
  bool open_next();
  std::unique_ptr<TableReader> open_reader();
  void survey_json_files();
  void match_columns();

  std::vector<InputPath> paths_;
  ReadOptions options_;
  std::stop_token stop_;
  JsonColumns json_columns_;
  std::shared_ptr<arrow::Schema> schema_;
  Format first_format_ = Format::kText;
  std::string first_name_;

  std::size_t opened_ = 0;
  std::uint64_t bytes_of_earlier_files_ = 0;
  std::unique_ptr<InputFile> file_;
  Format format_ = Format::kText;
  std::unique_ptr<TableReader> reader_;
  std::vector<int> places_;  // of the table's columns among the file's
};

/// The columns with exactly this name or, if there is none, with the same but for case and spaces.
std::vector<int> columns_named(const arrow::Schema& schema, const std::string& name);

}  // namespace harrow::files
