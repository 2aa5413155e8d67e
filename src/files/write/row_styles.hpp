// How rows look as text: plain lines, aligned tables, CSV, TSV and JSON Lines.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "files/write/cells.hpp"
#include "files/write/table_writer.hpp"

namespace harrow::files {

/// One batch on its way to text.
struct Page {
  Page(const arrow::RecordBatch& batch, const Highlights& batch_highlights);

  std::string_view cell(std::size_t column, std::int64_t row) {
    return columns[column].text(row, scratch);
  }

  std::int64_t rows;
  std::vector<Cells> columns;
  const Highlights& highlights;
  std::string text;
  std::string scratch;
  std::size_t unguarded_formulas = 0;
};

class RowStyle {
 public:
  RowStyle() = default;
  RowStyle(const RowStyle&) = delete;
  RowStyle& operator=(const RowStyle&) = delete;
  virtual ~RowStyle() = default;

  /// Whether `append_row` must wait for `append_header` to have seen the first rows.
  virtual bool measures_first_rows() const { return false; }
  virtual void append_header(Page& /*first_rows*/) {}
  /// Without its line ending.
  virtual void append_row(Page& page, std::int64_t row) const = 0;
};

/// On a terminal, control characters are shown as escapes, so that data cannot steer it.
std::unique_ptr<RowStyle> make_row_style(std::vector<std::string> names,
                                         const WriteOptions& options, bool is_terminal);

}  // namespace harrow::files
