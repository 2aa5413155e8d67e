#include "files/input_table.hpp"

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>

#include "files/errors.hpp"
#include "files/identify.hpp"
#include "files/plain_arrays.hpp"

namespace harrow::files {

InputTable::InputTable(std::vector<InputPath> paths, ReadOptions options, std::stop_token stop)
    : paths_(std::move(paths)), options_(std::move(options)), stop_(std::move(stop)) {
  const bool has_columns = open_next();
  schema_ = has_columns
                ? reader_->schema()
                : arrow::schema({arrow::field(options_.column.value_or("line"), arrow::utf8())});
  first_format_ = format_;
  first_name_ = file_->name();
  if (has_columns) match_columns();
}

bool InputTable::open_next() {
  for (reader_ = nullptr; opened_ < paths_.size(); reader_ = nullptr) {
    if (opened_ > 0) bytes_of_earlier_files_ += paths_[opened_ - 1].bytes;
    file_ = std::make_unique<InputFile>(paths_[opened_++].path, stop_);
    format_ = unwrap_and_identify(*file_, options_);
    reader_ = open_reader();
    if (reader_->schema()->num_fields() > 0) return true;
  }
  return false;
}

std::unique_ptr<TableReader> InputTable::open_reader() {
  switch (format_) {
    case Format::kParquet: return read_parquet(*file_);
    case Format::kArrow: return read_arrow(*file_);
    case Format::kCsv:
    case Format::kTsv: return read_delimited(*file_, options_);
    case Format::kJsonLines:
      if (json_columns_.columns().empty() && file_->can_reopen()) survey_json_files();
      return read_json_lines(*file_, options_, json_columns_);
    default: return read_lines(*file_, options_);
  }
}

/// A key may first appear on the last line of the last file, and the output needs its columns now.
void InputTable::survey_json_files() {
  for (const InputPath& input : std::span(paths_).subspan(opened_ - 1)) {
    if (!input.is_regular || input.path == "-") continue;
    InputFile file(input.path, stop_);
    if (unwrap_and_identify(file, options_) == Format::kJsonLines)
      json_columns_.survey(file, options_);
  }
}

void InputTable::match_columns() {
  const arrow::Schema& theirs = *reader_->schema();
  const auto differ = [&](const std::string& how) {
    fail(file_->name(), "its columns differ from those of " + first_name_ + ": " + how);
  };
  const bool is_in_order = theirs.field_names() == schema_->field_names();
  places_.clear();
  for (const auto& field : schema_->fields()) {
    const std::vector<int> found = is_in_order ? std::vector{static_cast<int>(places_.size())}
                                               : columns_named(theirs, field->name());
    if (found.size() != 1) differ("it has no single '" + field->name() + "'");
    const arrow::DataType& type = *theirs.field(found[0])->type();
    const bool converts =
        type.id() == arrow::Type::NA || (holds_text(type) && holds_text(*field->type()));
    if (!converts && !type.Equals(field->type())) {
      differ("'" + field->name() + "' holds " + type.ToString() + ", not " +
             field->type()->ToString());
    }
    places_.push_back(found[0]);
  }
  for (int i = 0; i < theirs.num_fields() && !is_in_order; ++i) {
    if (std::ranges::count(places_, i) != 1)
      differ("it also has '" + theirs.field(i)->name() + "'");
  }
}

std::optional<SourcedRows> InputTable::next() {
  while (reader_) {
    std::optional<NumberedRows> rows = reader_->next();
    if (!rows) {
      if (open_next()) match_columns();
      continue;
    }
    arrow::ArrayVector columns;
    for (const auto& field : schema_->fields()) {
      columns.push_back(
          cast(rows->batch->column(places_[columns.size()]), field->type(), field->name()));
    }
    rows->batch = arrow::RecordBatch::Make(schema_, rows->batch->num_rows(), columns);
    const double share = reader_->share_read().value_or(file_->share_read());
    return SourcedRows{
        std::move(*rows), file_->name(), !is_columnar(format_),
        bytes_of_earlier_files_ + static_cast<std::uint64_t>(share * paths_[opened_ - 1].bytes)};
  }
  return {};
}

std::vector<int> columns_named(const arrow::Schema& schema, const std::string& name) {
  std::vector<int> found = schema.GetAllFieldIndices(name);
  if (!found.empty()) return found;
  for (int i = 0; i < schema.num_fields(); ++i) {
    if (is_same_name(schema.field(i)->name(), name)) found.push_back(i);
  }
  return found;
}

}  // namespace harrow::files
