#include "cli/regex/operation.hpp"

#include <arrow/array/array_base.h>
#include <arrow/c/bridge.h>
#include <arrow/record_batch.h>
#include <fmt/core.h>

#include "files/io/errors.hpp"
#include "files/values/plain_arrays.hpp"

namespace harrow::cli {

void export_array(const arrow::Array& array, fields::Exported& exported) {
  files::check(arrow::ExportArray(array, &exported.array, &exported.schema), "the text column");
}

ArrayPointer import_array(fields::Exported& exported) {
  return files::unwrap(arrow::ImportArray(&exported.array, &exported.schema), "the result");
}

ArrayPointer text_to_match(const files::SourcedRows& rows, int column) {
  if (rows.column_as_text) return rows.column_as_text;
  ArrayPointer values = files::storage_of(rows.batch->column(column));
  if (files::holds_text(*values->type())) return values;
  return files::cast(values, arrow::utf8(), rows.batch->column_name(column));
}

void blame_row(const std::string& place, const RowLimitError& error) {
  // The message counts rows within one call.
  std::string message = error.what();
  const std::string row = fmt::format("row {}", error.row());
  if (const std::size_t at = message.find(row); at != std::string::npos)
    message.replace(at, row.size(), "this row");
  files::fail(place, message);
}

}  // namespace harrow::cli
