#include "cli/regex/transform.hpp"

#include <arrow/array.h>
#include <arrow/extension_type.h>
#include <arrow/record_batch.h>

#include <algorithm>

#include "files/io/errors.hpp"
#include "files/values/plain_arrays.hpp"
#include "files/values/table_metadata.hpp"
#include "files/values/text_column.hpp"

namespace harrow::cli {
namespace {

using files::fail;
using files::unwrap;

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

const char* advice_for_field(const Invocation& invocation) {
  return invocation.command == Command::kPairs ? "leave that key out with --keys"
                                               : "give the group another name";
}

}  // namespace

std::int64_t Selected::count() const { return kept ? kept->true_count() : batch->num_rows(); }

Transform::Transform(const Invocation& invocation, Operation operation,
                     const files::InputTable& table)
    : invocation_(invocation),
      operation_(std::move(operation)),
      targets_(choose_targets(invocation, table)) {}

Transform::Transform(const Invocation& invocation, const Grep& grep, bool is_coloured)
    : invocation_(invocation),
      grep_(&grep),
      is_coloured_(is_coloured && grep.targets().size() == 1 &&
                   !grep.targets()[0].field().is_nested()),
      targets_(grep.targets()) {}

Transform::Transform(const Invocation& invocation, const Redactor& redactor,
                     const files::InputTable& table)
    : invocation_(invocation), redactor_(&redactor), targets_(redactor.targets()) {
  if (targets_.empty() && !invocation.result_name.empty())
    targets_ = choose_targets(invocation, table);
}

std::vector<Answer> Transform::evaluate(const files::SourcedRows& rows) const {
  std::vector<Answer> answers;
  for (const Target& target : targets_) {
    answers.push_back(naming_rows(rows, std::identity(),
                                  [&] { return on_column(target.text(rows), operation_); }));
  }
  return answers;
}

/// A column keeps its type, and a dictionary its order.
Batch Transform::replaced(const files::SourcedRows& rows) const {
  const auto replace = [&](const files::Strings& strings) {
    return naming_rows(rows, strings.row_of,
                       [&] { return on_column(strings.values, operation_).columns[0].second; });
  };
  Batch batch = rows.batch;
  for (const Target& target : targets_) {
    const std::string& name = target.name();
    const int i = target.column();
    const ArrayPointer column =
        target.changed(rows, batch->column(i), [&](const auto& values, const auto& before) {
          const ArrayPointer after = files::rewrite_strings(before, {replace}, name);
          const bool is_json = files::holds_json(*values->type());
          return is_json ? json_with_texts(values, before, after, name) : after;
        });
    batch = unwrap(batch->SetColumn(i, batch->schema()->field(i)->WithType(column->type()), column),
                   name);
  }
  return batch;
}

std::shared_ptr<arrow::Schema> Transform::with_new_enums(
    std::shared_ptr<arrow::Schema> schema) const {
  // Without a column, the redactor has rewritten the whole schema.
  const bool is_done = redactor_ != nullptr && redactor_->targets().empty();
  if (!rewrites(invocation_.command) || invocation_.keep || is_done) return schema;
  const auto rewrite = [&](const std::string& value) {
    const ArrayPointer text = files::text_array(value);
    return files::as_bytes(redactor_ != nullptr ? redactor_->redact(text)
                                                : on_column(text, operation_).columns[0].second)
        ->GetString(0);
  };
  for (const Target& target : targets_) {
    const int i = output_column(target);
    const auto field = target.field().changed(
        schema->field(i), [&](const auto& own) { return files::rewrite_enums(own, rewrite); });
    schema = unwrap(schema->SetField(i, field), field->name());
  }
  return schema;
}

/// `batch` has the new text in the place of the old.
Outcome Transform::rewritten(const InputRows& rows, const std::string& file,
                             const Batch& batch) const {
  if (invocation_.result_name.empty()) return {.result = {with_source(rows, file, batch)}};
  files::SourcedRows changed = rows;
  changed.batch = batch;
  std::vector<Answer> answers;
  Batch kept = batch;
  for (const Target& target : targets_) {
    const int i = target.column();
    const bool is_nested = target.field().is_nested();
    answers.push_back({.columns = {{"", is_nested ? target.text(changed) : batch->column(i)}}});
    kept = unwrap(kept->SetColumn(i, rows.batch->schema()->field(i), rows.batch->column(i)),
                  target.name());
  }
  return {.result = {with_answers(*with_source(rows, file, kept), answers)}};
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

/// A nested field's column stays, as it has other fields. Several targets put their names before
/// those of their results.
Batch Transform::with_answers(const arrow::RecordBatch& batch,
                              const std::vector<Answer>& answers) const {
  std::vector<bool> stays(batch.num_columns(), true);
  for (const Target& target : targets_)
    stays[output_column(target)] = invocation_.keep || target.field().is_nested();
  arrow::FieldVector taken;
  for (int i = 0; i < batch.num_columns(); ++i) {
    if (stays[i]) taken.push_back(batch.schema()->field(i));
  }
  arrow::FieldVector fields;
  arrow::ArrayVector columns;
  for (int i = 0; i < batch.num_columns(); ++i) {
    const std::shared_ptr<arrow::Field>& source = batch.schema()->field(i);
    if (stays[i]) {
      fields.push_back(source);
      columns.push_back(batch.column(i));
    }
    for (std::size_t k = 0; k < targets_.size(); ++k) {
      if (output_column(targets_[k]) != i) continue;
      for (const auto& [own_name, column] : answers[k].columns) {
        const std::string name = (targets_.size() > 1 ? targets_[k].name() + "_" : "") +
                                 (own_name.empty() ? invocation_.result_name : own_name);
        refuse_if_taken(taken, name,
                        own_name.empty() ? "give --name NAME" : advice_for_field(invocation_));
        const bool is_same_column = rewrites(invocation_.command) && !stays[i];
        taken.push_back(is_same_column ? source->WithName(name)->WithType(column->type())
                                       : arrow::field(name, column->type()));
        fields.push_back(taken.back());
        columns.push_back(column);
      }
    }
  }
  return arrow::RecordBatch::Make(arrow::schema(fields), batch.num_rows(), columns);
}

Outcome Transform::searched(const InputRows& rows) const {
  const Mask kept = grep_->select(rows);
  Outcome outcome{.has_selected = kept->true_count() > 0};
  if (invocation_.grep.only_matching) {
    const files::SourcedRows matches = grep_->only_matches(rows, kept);
    outcome.result = {with_source(matches, rows.file, matches.batch)};
    return outcome;
  }
  outcome.result = {with_source(rows, rows.file, rows.batch), kept};
  if (is_coloured_) outcome.highlights = {output_column(targets_[0]), grep_->spans(rows, kept)};
  return outcome;
}

Outcome Transform::apply(const InputRows& rows) const {
  if (grep_ != nullptr) return searched(rows);
  if (redactor_ != nullptr) {
    const auto [batch, report] = redactor_->apply(rows);
    Outcome outcome = rewritten(rows, redactor_->redact_path(rows.file), batch);
    outcome.report = {report};
    return outcome;
  }
  if (invocation_.command == Command::kReplace) return rewritten(rows, rows.file, replaced(rows));
  const Batch input = with_source(rows, rows.file, rows.batch);
  const std::vector<Answer> answers = evaluate(rows);
  Outcome outcome{.result = {with_answers(*input, answers)}};
  // A row has matched if any of its targets has.
  bool have_all_matched = false;
  std::vector<std::shared_ptr<arrow::Buffer>> matched;
  for (const Answer& answer : answers) {
    outcome.failures += answer.failures;
    have_all_matched = have_all_matched || !answer.matches || answer.matches->null_count() == 0;
    if (!have_all_matched) matched.push_back(answer.matches->null_bitmap());
  }
  const std::int64_t count = input->num_rows();
  if (have_all_matched) {
    if (invocation_.unmatched) outcome.unmatched = {input, mask_of_any({}, count)};
    return outcome;
  }
  const Mask unmatched = mask_of_any(matched, count, true);
  outcome.unmatched_count = unmatched->true_count();
  while (outcome.unmatched_count > 0 && !unmatched->Value(outcome.first_unmatched_row))
    ++outcome.first_unmatched_row;
  if (invocation_.unmatched) {
    outcome.unmatched = {input, unmatched};
    outcome.result.kept = mask_of_any(matched, count);
  }
  return outcome;
}

}  // namespace harrow::cli
