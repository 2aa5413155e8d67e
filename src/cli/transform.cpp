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

#include "files/errors.hpp"
#include "files/plain_arrays.hpp"
#include "files/text_column.hpp"

namespace harrow::cli {
namespace {

using files::fail;
using files::unwrap;
using Batch = std::shared_ptr<arrow::RecordBatch>;
using Mask = std::shared_ptr<arrow::BooleanArray>;

constexpr const char* kFileColumn = "source_file";
constexpr const char* kLineColumn = "source_line";

int choose_column(const Job& job, const files::InputTable& table) {
  const arrow::Schema& schema = *table.schema();
  const std::string& source = table.first_name();
  std::vector<std::string> text_columns;
  for (const auto& field : schema.fields()) {
    if (files::holds_text(*field->type())) text_columns.push_back(field->name());
  }
  std::string choices = text_columns.empty()
                            ? "it has no text column"
                            : fmt::format("its text columns are {}", fmt::join(text_columns, ", "));
  if (table.format() == files::Format::kCsv || table.format() == files::Format::kTsv) {
    choices += " (if that is not its header, give --delimiter, --skip-rows or --no-header)";
  }
  if (!job.read.column && text_columns.size() != 1) {
    fail(source, (text_columns.empty() ? "" : "give --column NAME: ") + choices);
  }
  const std::string name = job.read.column ? *job.read.column : text_columns[0];
  const std::vector<int> found = files::columns_named(schema, name);
  if (found.empty()) fail(source, fmt::format("there is no column '{}': {}", name, choices));
  if (found.size() > 1) fail(source, fmt::format("several columns are named '{}'", name));
  const arrow::DataType& type = *schema.field(found[0])->type();
  if (!files::holds_text(type) && type.id() != arrow::Type::NA) {
    fail(source, fmt::format("column '{}' holds {}, not text: {}", name, type.ToString(), choices));
  }
  return found[0];
}

/// Arrow cannot filter views, so they go through the type with offsets and back.
Batch filter(const Batch& batch, const Mask& kept) {
  if (kept->true_count() == batch->num_rows()) return batch;
  arrow::ArrayVector columns = batch->columns();
  for (int i = 0; i < batch->num_columns(); ++i) {
    const std::string& name = batch->column_name(i);
    const auto rows =
        unwrap(arrow::compute::Filter(files::without_views(columns[i], name), kept), name);
    columns[i] = files::cast(rows.make_array(), columns[i]->type(), name);
  }
  return arrow::RecordBatch::Make(batch->schema(), kept->true_count(), columns);
}

Mask mask_of(const std::shared_ptr<arrow::Buffer>& bits, std::int64_t rows, bool inverted) {
  if (!inverted || rows == 0) return std::make_shared<arrow::BooleanArray>(rows, bits);
  const auto flipped =
      arrow::internal::InvertBitmap(arrow::default_memory_pool(), bits->data(), 0, rows);
  return std::make_shared<arrow::BooleanArray>(rows, unwrap(flipped, "the result"));
}

ArrayPointer repeated(const std::string& text, std::size_t count) {
  files::TextColumn column;
  while (column.size() < count) column.append(text);
  return std::move(column).finish(arrow::utf8());
}

ArrayPointer integers(std::vector<std::int64_t> values) {
  const auto count = std::ssize(values);
  return std::make_shared<arrow::Int64Array>(count, arrow::Buffer::FromVector(std::move(values)));
}

/// A row for each hit: where it was found, and then its own fields.
Batch list_hits(const files::SourcedRows& rows, const arrow::ListArray& hits) {
  std::vector<std::int64_t> lines;
  for (std::int64_t row = 0; row < hits.length(); ++row) {
    lines.insert(lines.end(), hits.value_length(row), rows.number(row));
  }
  Batch report = unwrap(arrow::RecordBatch::FromStructArray(hits.values()), "the report");
  report =
      unwrap(report->AddColumn(0, kFileColumn, repeated(rows.file, lines.size())), "the report");
  return unwrap(report->AddColumn(1, kLineColumn, integers(std::move(lines))), "the report");
}

void refuse_if_taken(const arrow::FieldVector& fields, const std::string& name,
                     std::string_view advice) {
  if (std::ranges::count(fields, name, &arrow::Field::name) == 0) return;
  fail("there is already a column '" + name + "'", advice);
}

}  // namespace

void export_array(const arrow::Array& array, fields::Exported& exported) {
  files::check(arrow::ExportArray(array, &exported.array, &exported.schema), "the text column");
}

ArrayPointer import_array(fields::Exported& exported) {
  return unwrap(arrow::ImportArray(&exported.array, &exported.schema), "the result");
}

Transform::Transform(const Job& job, Operation operation, const files::InputTable& table,
                     std::optional<Pattern> highlighted)
    : job_(job),
      operation_(std::move(operation)),
      highlighted_(std::move(highlighted)),
      input_column_(choose_column(job, table)),
      output_column_(input_column_ + (job.with_file ? 1 : 0) + (job.with_line ? 1 : 0)) {}

Answer Transform::evaluate(const files::SourcedRows& rows) const {
  fields::Exported text;
  export_array(*rows.batch->column(input_column_), text);
  try {
    return operation_(text.column());
  } catch (const ConversionError& error) {
    fail(rows.place(static_cast<std::int64_t>(error.row())),
         std::string(error.problem()) + " (--on-error null makes such values null)");
  } catch (const RowLimitError& error) {
    // The message counts rows within the batch.
    std::string message = error.what();
    const std::string row = fmt::format("row {}", error.row());
    if (const std::size_t at = message.find(row); at != std::string::npos) {
      fail(rows.place(static_cast<std::int64_t>(error.row())),
           message.replace(at, row.size(), "this row"));
    }
    fail(rows.file, message);
  }
}

/// A null row does not match, so that `-v` keeps it.
Mask Transform::rows_to_keep(const files::SourcedRows& rows) const {
  const ArrayPointer matches = evaluate(rows).columns[0].second;
  const auto& bits =
      static_cast<const arrow::BooleanArray&>(*matches).values();  // zero under a null
  return mask_of(bits, matches->length(), job_.invert);
}

std::int64_t Transform::count_kept(const files::SourcedRows& rows) const {
  return rows_to_keep(rows)->true_count();
}

Batch Transform::with_source(const files::SourcedRows& rows) const {
  Batch batch = rows.batch;
  const auto put_first = [&](const char* name, const ArrayPointer& column) {
    refuse_if_taken(batch->schema()->fields(), name, "leave out --with-file and --with-line");
    batch = unwrap(batch->AddColumn(0, name, column), name);
  };
  if (job_.with_line) {
    std::vector<std::int64_t> lines(batch->num_rows());
    for (std::int64_t row = 0; row < batch->num_rows(); ++row) lines[row] = rows.number(row);
    put_first(kLineColumn, integers(std::move(lines)));
  }
  if (job_.with_file) put_first(kFileColumn, repeated(rows.file, batch->num_rows()));
  return batch;
}

Batch Transform::with_answer(const arrow::RecordBatch& batch, const Answer& answer) const {
  arrow::FieldVector fields = batch.schema()->fields();
  arrow::ArrayVector columns = batch.columns();
  int place = output_column_ + 1;
  if (!job_.keep) {
    --place;
    fields.erase(fields.begin() + place);
    columns.erase(columns.begin() + place);
  }
  for (const auto& [own_name, column] : answer.columns) {
    std::string name = own_name.empty() ? job_.result_name : own_name;
    if (name.empty()) name = batch.column_name(output_column_);
    refuse_if_taken(fields, name,
                    own_name.empty() ? "give --name NAME" : "give the group another name");
    fields.insert(fields.begin() + place, arrow::field(name, column->type()));
    columns.insert(columns.begin() + place++, column);
  }
  return arrow::RecordBatch::Make(arrow::schema(fields), batch.num_rows(), columns);
}

files::Highlights Transform::find_highlights(const arrow::RecordBatch& kept) const {
  if (!highlighted_) return {};
  fields::Exported text;
  export_array(*kept.column(output_column_), text);
  const Array spans = highlighted_->spans(text.column(), parse_device(job_.device));
  const Array matches = spans.child(0);
  const Array starts = matches.child(0).child(0);
  const Array ends = matches.child(0).child(1);
  files::Highlights highlights{.column = output_column_};
  for (std::size_t row = 0; row < spans.size(); ++row) {
    auto& marked = highlights.by_row.emplace_back();
    for (auto [match, end] = spans.items(row); match < end; ++match) {
      const std::size_t whole = matches.items(match).first;
      marked.emplace_back(starts.integer(whole), ends.integer(whole));
    }
  }
  return highlights;
}

Outcome Transform::apply(const files::SourcedRows& rows) const {
  const Batch input = with_source(rows);
  if (job_.command == Command::kGrep) {
    const Batch kept = filter(input, rows_to_keep(rows));
    return {.result = kept, .highlights = find_highlights(*kept)};
  }
  const Answer answer = evaluate(rows);
  Outcome outcome{.result = with_answer(*input, answer), .failures = answer.failures};
  if (answer.hits)
    outcome.report = list_hits(rows, static_cast<const arrow::ListArray&>(*answer.hits));
  if (job_.unmatched) outcome.unmatched = input->Slice(0, 0);
  if (!answer.matches || answer.matches->null_count() == 0) return outcome;

  outcome.unmatched_count = answer.matches->null_count();
  while (answer.matches->IsValid(outcome.first_unmatched_row)) ++outcome.first_unmatched_row;
  if (job_.unmatched) {
    const auto& matched = answer.matches->null_bitmap();
    outcome.unmatched = filter(input, mask_of(matched, input->num_rows(), true));
    outcome.result = filter(outcome.result, mask_of(matched, input->num_rows(), false));
  }
  return outcome;
}

}  // namespace harrow::cli
