#include "cli/regex/transform.hpp"

#include <arrow/array.h>
#include <arrow/extension_type.h>
#include <arrow/record_batch.h>
#include <arrow/util/bitmap_ops.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "files/io/errors.hpp"
#include "files/values/plain_arrays.hpp"
#include "files/values/table_metadata.hpp"
#include "files/values/text_column.hpp"

namespace harrow::cli {
namespace {

using files::fail;
using files::unwrap;

Mask mask_of(const std::shared_ptr<arrow::Buffer>& bits, std::int64_t rows, bool inverted) {
  if (!inverted || rows == 0) return std::make_shared<arrow::BooleanArray>(rows, bits);
  const auto flipped =
      arrow::internal::InvertBitmap(arrow::default_memory_pool(), bits->data(), 0, rows);
  return std::make_shared<arrow::BooleanArray>(rows, unwrap(flipped, "the result"));
}

ArrayPointer integers(std::vector<std::int64_t> values) {
  const auto count = std::ssize(values);
  return std::make_shared<arrow::Int64Array>(count, arrow::Buffer::FromVector(std::move(values)));
}

/// `before` is the text that was matched in each value of `json`, and `after` what became of it.
ArrayPointer json_with_texts(const ArrayPointer& json, const ArrayPointer& before,
                             const ArrayPointer& after, const std::string& name) {
  const auto as_text = [&](const ArrayPointer& array) {
    return std::static_pointer_cast<arrow::StringArray>(files::cast(array, arrow::utf8(), name));
  };
  const auto spellings = as_text(files::storage_of(json));
  const auto old_texts = as_text(before);
  const auto new_texts = as_text(after);
  files::TextColumn result;
  for (std::int64_t row = 0; row < json->length(); ++row) {
    const std::string_view spelling = spellings->GetView(row);
    if (json->IsNull(row)) {
      result.append_null();
    } else if (old_texts->GetView(row) == new_texts->GetView(row)) {
      result.append(spelling);
    } else {
      // A Parquet file's JSON is matched as it is spelt, a string's quotes included.
      const bool has_own_quotes = spelling == old_texts->GetView(row) && spelling.starts_with('"');
      std::string value;
      files::append_json_in_place_of(has_own_quotes ? "" : spelling, new_texts->GetView(row),
                                     value);
      result.append(value);
    }
  }
  const ArrayPointer texts = std::move(result).finish(arrow::utf8());
  return arrow::ExtensionType::WrapArray(json->type(),
                                         files::cast(texts, files::storage_of(json)->type(), name));
}

void refuse_if_taken(const arrow::FieldVector& fields, const std::string& name,
                     std::string_view advice) {
  if (std::ranges::count(fields, name, &arrow::Field::name) == 0) return;
  fail("there is already a column '" + name + "'", advice);
}

}  // namespace

std::int64_t Selected::count() const { return kept ? kept->true_count() : batch->num_rows(); }

int choose_column(const Invocation& invocation, const files::InputTable& table) {
  const arrow::Schema& schema = *table.schema();
  const std::string& source = table.first_name();
  std::vector<std::string> text_columns;
  for (const auto& field : std::span(schema.fields()).first(table.stored_columns())) {
    if (files::holds_text(*field->type())) text_columns.push_back(field->name());
  }
  for (const auto& field : schema.fields()) {
    if (text_columns.empty() && is_columnar(table.format()) && files::holds_json(*field->type()))
      text_columns.push_back(field->name());
  }
  std::string choices = text_columns.empty()
                            ? "it has no text column"
                            : fmt::format("its text columns are {}", fmt::join(text_columns, ", "));
  if (is_delimited(table.format())) {
    choices += " (if that is not its header, give --delimiter, --skip-rows or --no-header)";
  }
  if (!invocation.read.column && text_columns.size() != 1) {
    fail(source, (text_columns.empty() ? "" : "give --column NAME: ") + choices);
  }
  const std::string name = invocation.read.column ? *invocation.read.column : text_columns[0];
  const std::vector<int> found = files::columns_named(schema, name);
  if (found.empty()) fail(source, fmt::format("there is no column '{}': {}", name, choices));
  if (found.size() > 1) fail(source, fmt::format("several columns are named '{}'", name));
  const arrow::DataType& type = *schema.field(found[0])->type();
  const bool is_spelt_as_text =
      files::holds_json(type) || table.format() == files::Format::kJsonLines;
  const bool may_have_strings = invocation.command == Command::kRedact && type.num_fields() > 0;
  if (!files::holds_text(type) && type.id() != arrow::Type::NA && !is_spelt_as_text &&
      !may_have_strings) {
    fail(source, fmt::format("column '{}' holds {}, not text: {}", name, type.ToString(), choices));
  }
  return found[0];
}

Transform::Transform(const Invocation& invocation, Operation operation,
                     const files::InputTable& table, std::optional<Pattern> highlighted)
    : invocation_(invocation),
      operation_(std::move(operation)),
      highlighted_(std::move(highlighted)),
      column_(choose_column(invocation, table)) {}

Transform::Transform(const Invocation& invocation, const Redactor& redactor,
                     const files::InputTable& table)
    : invocation_(invocation),
      redactor_(&redactor),
      column_(invocation.read.column || !invocation.result_name.empty()
                  ? choose_column(invocation, table)
                  : 0) {}

Answer Transform::evaluate(const files::SourcedRows& rows) const {
  return naming_rows(rows, std::identity(),
                     [&] { return on_column(text_to_match(rows, column_), operation_); });
}

/// The column keeps its type, and a dictionary its order.
ArrayPointer Transform::replaced(const files::SourcedRows& rows) const {
  const auto replace = [&](const files::Strings& strings) {
    return naming_rows(rows, strings.row_of,
                       [&] { return on_column(strings.values, operation_).columns[0].second; });
  };
  const std::string& name = rows.batch->column_name(column_);
  const ArrayPointer& column = rows.batch->column(column_);
  const ArrayPointer before = text_to_match(rows, column_);
  const ArrayPointer after = files::rewrite_strings(before, {replace}, name);
  return files::holds_json(*column->type()) ? json_with_texts(column, before, after, name) : after;
}

std::shared_ptr<arrow::Schema> Transform::with_new_enums(
    const std::shared_ptr<arrow::Schema>& schema) const {
  // Without a column, the redactor has rewritten the whole schema.
  const bool is_done = redactor_ != nullptr && !invocation_.read.column;
  if (!rewrites(invocation_.command) || invocation_.keep || is_done) return schema;
  const auto rewrite = [&](const std::string& value) {
    const ArrayPointer text = files::text_array(value);
    return files::as_bytes(redactor_ != nullptr ? redactor_->redact(text)
                                                : on_column(text, operation_).columns[0].second)
        ->GetString(0);
  };
  const auto field = files::rewrite_enums(schema->field(output_column()), rewrite);
  return unwrap(schema->SetField(output_column(), field), field->name());
}

Outcome Transform::redacted(const InputRows& rows) const {
  auto [batch, report] = redactor_->apply(rows);
  const std::string file = redactor_->redact_path(rows.file);
  if (invocation_.result_name.empty())
    return {.result = {with_source(rows, file, batch)}, .report = {report}};
  const Answer answer{.columns = {{"", batch->column(column_)}}};
  batch = unwrap(
      batch->SetColumn(column_, rows.batch->schema()->field(column_), rows.batch->column(column_)),
      "the result");
  return {.result = {with_answer(*with_source(rows, file, batch), answer)}, .report = {report}};
}

/// A null row does not match, so that `-v` keeps it.
Mask Transform::rows_to_keep(const files::SourcedRows& rows) const {
  const ArrayPointer matches = evaluate(rows).columns[0].second;
  const auto& bits =
      static_cast<const arrow::BooleanArray&>(*matches).values();  // zero under a null
  return mask_of(bits, matches->length(), invocation_.invert);
}

std::int64_t Transform::count_kept(const files::SourcedRows& rows) const {
  return rows_to_keep(rows)->true_count();
}

Batch Transform::with_source(const files::SourcedRows& rows, const std::string& file,
                             Batch batch) const {
  const auto put_first = [&](const char* name, const ArrayPointer& column) {
    refuse_if_taken(batch->schema()->fields(), name, "leave out --with-file and --with-line");
    batch = unwrap(batch->AddColumn(0, name, column), name);
  };
  if (invocation_.with_line) {
    std::vector<std::int64_t> lines(batch->num_rows());
    for (std::int64_t row = 0; row < batch->num_rows(); ++row) lines[row] = rows.number(row);
    put_first(kLineColumn, integers(std::move(lines)));
  }
  if (invocation_.with_file) put_first(kFileColumn, files::text_array(file, batch->num_rows()));
  return batch;
}

Batch Transform::with_answer(const arrow::RecordBatch& batch, const Answer& answer) const {
  arrow::FieldVector fields = batch.schema()->fields();
  arrow::ArrayVector columns = batch.columns();
  const std::shared_ptr<arrow::Field> text_field = fields[output_column()];
  int place = output_column() + 1;
  if (!invocation_.keep) {
    --place;
    fields.erase(fields.begin() + place);
    columns.erase(columns.begin() + place);
  }
  for (const auto& [own_name, column] : answer.columns) {
    std::string name = own_name.empty() ? invocation_.result_name : own_name;
    if (name.empty()) name = text_field->name();
    refuse_if_taken(fields, name,
                    own_name.empty() ? "give --name NAME" : "give the group another name");
    const bool is_same_column = rewrites(invocation_.command) && !invocation_.keep;
    fields.insert(fields.begin() + place, is_same_column
                                              ? text_field->WithName(name)->WithType(column->type())
                                              : arrow::field(name, column->type()));
    columns.insert(columns.begin() + place++, column);
  }
  return arrow::RecordBatch::Make(arrow::schema(fields), batch.num_rows(), columns);
}

files::Highlights Transform::find_highlights(const files::SourcedRows& rows,
                                             const Mask& kept) const {
  if (!highlighted_) return {};
  // JSON is shown as it is spelt, which need not be the text that was matched.
  const ArrayPointer shown = text_to_match({{files::filter(rows.batch, kept)}}, column_);
  const Array spans = on_column(shown, [&](const Column& text) {
    return highlighted_->spans(text, parse_device(invocation_.device));
  });
  const Array matches = spans.child(0);
  const Array starts = matches.child(0).child(0);
  const Array ends = matches.child(0).child(1);
  files::Highlights highlights{.column = output_column()};
  for (std::size_t row = 0; row < spans.size(); ++row) {
    auto& marked = highlights.by_row.emplace_back();
    for (auto [match, end] = spans.items(row); match < end; ++match) {
      const std::size_t whole = matches.items(match).first;
      marked.emplace_back(starts.integer(whole), ends.integer(whole));
    }
  }
  return highlights;
}

Outcome Transform::apply(const InputRows& rows) const {
  if (redactor_ != nullptr) return redacted(rows);
  const Batch input = with_source(rows, rows.file, rows.batch);
  if (invocation_.command == Command::kGrep) {
    const Mask kept = rows_to_keep(rows);
    return {.result = {input, kept}, .highlights = find_highlights(rows, kept)};
  }
  const Answer answer = invocation_.command == Command::kReplace
                            ? Answer{.columns = {{"", replaced(rows)}}}
                            : evaluate(rows);
  Outcome outcome{.result = {with_answer(*input, answer)}, .failures = answer.failures};
  if (invocation_.unmatched) {
    const auto none = unwrap(arrow::AllocateEmptyBitmap(input->num_rows()), "the result");
    outcome.unmatched = {input, mask_of(none, input->num_rows(), false)};
  }
  if (!answer.matches || answer.matches->null_count() == 0) return outcome;

  outcome.unmatched_count = answer.matches->null_count();
  while (answer.matches->IsValid(outcome.first_unmatched_row)) ++outcome.first_unmatched_row;
  if (invocation_.unmatched) {
    const auto& matched = answer.matches->null_bitmap();
    outcome.unmatched.kept = mask_of(matched, input->num_rows(), true);
    outcome.result.kept = mask_of(matched, input->num_rows(), false);
  }
  return outcome;
}

}  // namespace harrow::cli
