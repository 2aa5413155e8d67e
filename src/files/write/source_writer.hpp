#pragma once

#include <arrow/type_fwd.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "files/read/input_table.hpp"
#include "files/write/table_writer.hpp"

namespace harrow::files {

/// Which rows an output has.
enum class Selection : std::uint8_t {
  kAll,
  kMatching,
  kNotMatching,  // blank lines are among these
};

/// Writes rows back as their file had them: the same bytes, but for the values that have changed.
class SourceWriter {
 public:
  /// The file must outlive the writer.
  SourceWriter(OutputFile& file, FileHead head, Selection selection, Compression compression);

  /// `values` has the rows and columns of `rows`, with a new array for each column that may have
  /// changed. Without `kept`, all rows are. Threads use it as they do `TableWriter::prepare`.
  TableWriter::PendingWrite prepare(const SourcedRows& rows, const arrow::RecordBatch& values,
                                    const arrow::BooleanArray* kept);
  void finish();

 private:
  struct Encoded {
    std::string bytes;
    std::optional<char> last;  // of the text
    std::optional<LineEnding> ending;
  };

  Encoded encode(std::string text) const;
  void write(const Encoded& encoded);
  void start();
  void end_line();

  OutputFile& file_;
  FileHead head_;
  Selection selection_;
  Compression compression_;
  bool has_started_ = false;
  std::optional<std::size_t> last_file_;
  char last_written_ = '\n';
  LineEnding ending_ = LineEnding::kLf;
};

/// `rewrite` gets the value and the line of each of the head's pieces.
FileHead rewrite_head(const FileHead& head, const std::string& file_name,
                      const std::function<std::string(const std::string&, std::int64_t)>& rewrite);

}  // namespace harrow::files
