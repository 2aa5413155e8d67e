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

Answer answer_of(const FieldList& fields, const Records& records) {
  Answer answer{.matches = to_arrow(records.matches)};
  for (const auto& values : records.columns) {
    answer.columns.emplace_back(
        fields.fields()[answer.columns.size()].name,
        std::visit([](const auto& result) { return to_arrow(result); }, values));
    if (const auto* typed = std::get_if<Values>(&values)) answer.failures += typed->failures();
  }
  return answer;
}

void set_types(const Invocation& invocation, FieldList& fields) {
  for (const std::string& list : invocation.types) fields.set_types(list);
  if (invocation.year) fields.set_year(*invocation.year);
  if (invocation.zone) fields.set_zone(*invocation.zone);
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
