#include "cli/transform.hpp"

#include <arrow/array.h>
#include <arrow/c/bridge.h>
#include <arrow/compute/api_vector.h>
#include <arrow/datum.h>
#include <arrow/record_batch.h>
#include <arrow/util/bitmap_ops.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "files/errors.hpp"
#include "files/plain_arrays.hpp"

namespace harrow::cli {
namespace {

using files::check;
using files::fail;
using files::unwrap;

bool holds_text(const arrow::DataType& type) {
  if (type.id() == arrow::Type::DICTIONARY) {
    return holds_text(*static_cast<const arrow::DictionaryType&>(type).value_type());
  }
  return arrow::is_base_binary_like(type.id()) || arrow::is_binary_view_like(type.id());
}

int choose_column(const Job& job, const arrow::Schema& schema, const std::string& source) {
  std::vector<std::string> text_columns;
  for (const auto& field : schema.fields()) {
    if (holds_text(*field->type())) text_columns.push_back(field->name());
  }
  const std::string choices =
      text_columns.empty() ? "it has no text column"
                           : fmt::format("its text columns are {}", fmt::join(text_columns, ", "));
  if (!job.column && text_columns.size() != 1) {
    fail(source, (text_columns.empty() ? "" : "give --column NAME: ") + choices);
  }
  const std::string name = job.column ? *job.column : text_columns[0];
  const std::vector<int> found = schema.GetAllFieldIndices(name);
  if (found.empty()) fail(source, fmt::format("there is no column '{}': {}", name, choices));
  if (found.size() > 1) fail(source, fmt::format("several columns are named '{}'", name));
  const arrow::DataType& type = *schema.field(found[0])->type();
  if (!holds_text(type) && type.id() != arrow::Type::NA) {
    fail(source, fmt::format("column '{}' holds {}, not text: {}", name, type.ToString(), choices));
  }
  return found[0];
}

/// Those asked for, else the named ones, else all.
ExtractOptions choose_groups(const Job& job, const Pattern& pattern) {
  ExtractOptions options;
  for (const std::string& name : job.groups.empty() ? pattern.group_names() : job.groups) {
    if (name.empty() && job.groups.empty()) continue;
    int number = 0;
    const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number);
    const bool is_number = error == std::errc() && end == name.data() + name.size();
    options.groups.push_back(is_number ? Group(number) : Group(name));
  }
  return options;
}

/// An Arrow C++ array seen through the C Data Interface.
struct ExportedArray {
  explicit ExportedArray(const arrow::Array& source) {
    check(arrow::ExportArray(source, &array, &schema), "the text column");
  }
  ExportedArray(const ExportedArray&) = delete;
  ExportedArray& operator=(const ExportedArray&) = delete;
  ~ExportedArray() {
    array.release(&array);
    schema.release(&schema);
  }

  ArrowSchema schema{};
  ArrowArray array{};
};

/// Arrow cannot filter views, so they go through the type with offsets and back.
std::shared_ptr<arrow::Array> filter(const std::shared_ptr<arrow::Array>& column,
                                     const std::shared_ptr<arrow::Array>& kept,
                                     const std::string& name) {
  const auto rows =
      unwrap(arrow::compute::Filter(arrow::Datum(files::without_views(column, name)), kept), name);
  return files::cast(rows.make_array(), column->type(), name);
}

}  // namespace

Transform::Transform(const Job& job, Pattern pattern, const arrow::Schema& schema,
                     const std::string& source)
    : job_(job),
      pattern_(std::move(pattern)),
      device_(parse_device(job.device)),
      extract_(choose_groups(job, pattern_)),
      column_(choose_column(job, schema, source)) {}

Array Transform::run_operation(const Column& column) const {
  switch (job_.command) {
    case Command::kMatch: return pattern_.match(column, device_);
    case Command::kFullmatch: return pattern_.fullmatch(column, device_);
    case Command::kCount: return pattern_.count(column, device_);
    case Command::kFind: return pattern_.find(column, device_);
    case Command::kFindAll: return pattern_.findall(column, {}, device_);
    case Command::kExtract: return pattern_.extract(column, extract_, device_);
    case Command::kExtractAll: return pattern_.extract_all(column, extract_, device_);
    case Command::kSpans: return pattern_.spans(column, device_);
    case Command::kReplace:
      return pattern_.replace(column, job_.replacement, job_.replace, device_);
    case Command::kSplit: return pattern_.split(column, job_.split, device_);
    case Command::kRsplit: return pattern_.rsplit(column, job_.split, device_);
    default: return pattern_.contains(column, device_);
  }
}

std::shared_ptr<arrow::Array> Transform::evaluate(const arrow::RecordBatch& batch) const {
  const ExportedArray input(*batch.column(column_));
  ArrowSchema schema{};
  ArrowArray array{};
  run_operation(Column(input.schema, input.array)).export_to(schema, array);
  return unwrap(arrow::ImportArray(&array, &schema), "the result");
}

/// A null row does not match, so that `-v` keeps it.
std::shared_ptr<arrow::BooleanArray> Transform::rows_to_keep(
    const arrow::RecordBatch& batch) const {
  auto matches = std::static_pointer_cast<arrow::BooleanArray>(evaluate(batch));
  const std::int64_t rows = matches->length();
  if (rows == 0) return matches;
  std::shared_ptr<arrow::Buffer> bits = matches->values();  // zero under a null
  if (job_.invert) {
    bits =
        unwrap(arrow::internal::InvertBitmap(arrow::default_memory_pool(), bits->data(), 0, rows),
               "the result");
  }
  return std::make_shared<arrow::BooleanArray>(rows, bits);
}

std::int64_t Transform::count_kept(const arrow::RecordBatch& batch) const {
  return rows_to_keep(batch)->true_count();
}

std::shared_ptr<arrow::RecordBatch> Transform::apply(
    const std::shared_ptr<arrow::RecordBatch>& batch) const {
  arrow::ArrayVector columns = batch->columns();
  if (job_.command == Command::kGrep) {
    const auto kept = rows_to_keep(*batch);
    for (int i = 0; i < batch->num_columns(); ++i) {
      columns[i] = filter(columns[i], kept, batch->column_name(i));
    }
    return arrow::RecordBatch::Make(batch->schema(), kept->true_count(), columns);
  }

  arrow::ArrayVector results{evaluate(*batch)};
  arrow::FieldVector added{
      arrow::field(job_.result_name.empty() ? batch->column_name(column_) : job_.result_name,
                   results[0]->type())};
  if (job_.command == Command::kExtract) {
    added = results[0]->type()->fields();
    results = unwrap(static_cast<const arrow::StructArray&>(*results[0]).Flatten(), "the result");
  }
  arrow::FieldVector fields = batch->schema()->fields();
  if (!job_.keep) {
    fields.erase(fields.begin() + column_);
    columns.erase(columns.begin() + column_);
  }
  for (const auto& field : added) {
    if (std::ranges::count(fields, field->name(), &arrow::Field::name) == 0) continue;
    fail("column '" + field->name() + "' is already in the input",
         job_.command == Command::kExtract ? "give the group another name" : "give --name NAME");
  }
  const int place = column_ + (job_.keep ? 1 : 0);
  fields.insert(fields.begin() + place, added.begin(), added.end());
  columns.insert(columns.begin() + place, results.begin(), results.end());
  return arrow::RecordBatch::Make(arrow::schema(fields), batch->num_rows(), columns);
}

}  // namespace harrow::cli
