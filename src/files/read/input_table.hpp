#pragma once

#include <functional>
#include <stop_token>

#include "files/io/input_paths.hpp"
#include "files/read/json_reader.hpp"
#include "files/read/partitions.hpp"

namespace harrow::files {

struct SourcedRows : NumberedRows {
  /// As in "app.log, line 7".
  std::string place(std::int64_t row) const {
    return file + (has_lines ? ", line " : ", row ") + std::to_string(number(row));
  }

  std::string file;
  std::size_t file_index = 0;  // among the inputs
  bool has_lines = true;
  /// Of the regular files among the inputs, up to these rows' end.
  std::uint64_t file_bytes_read = 0;
};

/// Files, one after another, as one table with the columns of the first.
class InputTable {
 public:
  /// Tells from a file's format and path how its text is used.
  using ChooseUse = std::function<SourceUse(Format, const std::string&)>;

  /// `choose_use` is asked only if the files can be written back as one.
  InputTable(std::vector<InputPath> paths, ReadOptions options, std::stop_token stop = {},
             ChooseUse choose_use = {});

  const std::shared_ptr<arrow::Schema>& schema() const { return schema_; }
  /// The others come from the names of folders, and follow these.
  int stored_columns() const;
  const ReadOptions& options() const { return options_; }
  /// These are of the file that gave the columns.
  Format format() const { return head_.format; }
  const FileHead& head() const { return head_; }
  const std::string& first_name() const { return first_name_; }
  const std::shared_ptr<const parquet::FileMetaData>& parquet_footer() const { return footer_; }

  /// Nothing at the end.
  std::optional<SourcedRows> next();
  /// What `next` will give, or null.
  const SourcedRows* peek();
  /// Leaves the rest of the last rows' file unread.
  void skip_file() { skips_file_ = true; }

 private:
  /// Skips files that have no columns. Returns false after the last.
  bool open_next();
  SourceUse choose_use() const;
  std::unique_ptr<TableReader> open_reader();
  void survey_json_files();
  void match_columns();

  std::vector<InputPath> paths_;
  ReadOptions options_;
  std::stop_token stop_;
  ChooseUse choose_use_;
  std::vector<PartitionColumn> partitions_;
  JsonColumns json_columns_;
  std::shared_ptr<arrow::Schema> schema_;
  FileHead head_;
  std::shared_ptr<const parquet::FileMetaData> footer_;
  std::string first_name_;

  std::size_t opened_ = 0;
  std::uint64_t bytes_of_earlier_files_ = 0;
  std::unique_ptr<InputFile> file_;
  FileHead file_head_;
  std::unique_ptr<TableReader> reader_;
  std::vector<int> places_;  // of the table's columns among the file's
  bool is_spelt_as_first_ = true;
  bool skips_file_ = false;
  std::optional<SourcedRows> ahead_;
};

}  // namespace harrow::files
