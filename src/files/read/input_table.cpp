#include "files/read/input_table.hpp"

#include <arrow/array/util.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>

#include "files/io/errors.hpp"
#include "files/read/identify.hpp"
#include "files/values/plain_arrays.hpp"
#include "files/values/table_metadata.hpp"

namespace harrow::files {
namespace {

/// As the INT96 times of two files may. A cast that would lose a digit fails.
bool differs_only_in_unit(const arrow::DataType& a, const arrow::DataType& b) {
  const auto* first = dynamic_cast<const arrow::TimestampType*>(&a);
  const auto* second = dynamic_cast<const arrow::TimestampType*>(&b);
  return first != nullptr && second != nullptr && first->timezone() == second->timezone();
}

/// pandas picks the narrowest codes for each file's categories, and several files have more.
SchemaPointer with_wide_codes(const arrow::Schema& schema) {
  arrow::FieldVector fields = schema.fields();
  for (auto& field : fields) {
    const auto* coded = dynamic_cast<const arrow::DictionaryType*>(field->type().get());
    if (coded == nullptr || !holds_text(*coded) || !arrow::is_signed_integer(*coded->index_type()))
      continue;
    field =
        field->WithType(arrow::dictionary(arrow::int32(), coded->value_type(), coded->ordered()));
  }
  return arrow::schema(fields, schema.metadata());
}

/// What the metadata says of a column that went into the folders' names no longer holds.
SchemaPointer with_partition(const arrow::Schema& schema,
                             const std::shared_ptr<arrow::Field>& field) {
  const auto with = [&](const TypePointer& type) {
    return unwrap(schema.AddField(schema.num_fields(), field->WithType(type)), field->name());
  };
  return with_metadata_of(*with(arrow::null()), *with(field->type()), false);
}

}  // namespace

InputTable::InputTable(std::vector<InputPath> paths, ReadOptions options, std::stop_token stop,
                       ChooseUse choose_use)
    : paths_(std::move(paths)),
      options_(std::move(options)),
      stop_(std::move(stop)),
      choose_use_(std::move(choose_use)),
      partitions_(find_partition_columns(paths_)) {
  const bool has_columns = open_next();
  arrow::FieldVector named;
  for (const std::string& name :
       options_.columns.empty() ? std::vector<std::string>{"line"} : options_.columns)
    named.push_back(arrow::field(name, arrow::utf8()));
  schema_ = has_columns ? reader_->schema() : arrow::schema(named);
  head_ = file_head_;
  first_name_ = file_->name();
  std::erase_if(partitions_, [&](const PartitionColumn& partition) {
    return options_.source_use == SourceUse::kAlone ||
           !columns_named(*schema_, partition.field->name()).empty();
  });
  if (paths_.size() > 1) schema_ = with_wide_codes(*schema_);
  for (const PartitionColumn& partition : partitions_)
    schema_ = with_partition(*schema_, partition.field);
  if (!has_columns) return;
  footer_ = reader_->parquet_footer();
  match_columns();
}

int InputTable::stored_columns() const {
  return schema_->num_fields() - static_cast<int>(partitions_.size());
}

bool InputTable::open_next() {
  for (reader_ = nullptr; opened_ < paths_.size(); reader_ = nullptr) {
    if (opened_ > 0) bytes_of_earlier_files_ += paths_[opened_ - 1].bytes;
    file_ = std::make_unique<InputFile>(paths_[opened_++].path, stop_);
    const Format format = unwrap_and_identify(*file_, options_);
    file_head_ = {opened_ - 1, format, file_->encoding(), file_->byte_order_marks()};
    if (!schema_) options_.source_use = choose_use();
    reader_ = open_reader();
    if (reader_->schema()->num_fields() > 0) return true;
  }
  return false;
}

SourceUse InputTable::choose_use() const {
  const auto named_format = [&](const InputPath& input) {
    return options_.format.value_or(Endings(input.path).format.value_or(Format::kText));
  };
  const Format format = file_head_.format;
  const InputPath& input = paths_[opened_ - 1];
  const bool are_alike =
      std::ranges::count(paths_, named_format(input), named_format) == std::ssize(paths_);
  // Lines of text stay lines, but a table needs room for the folders' columns.
  const bool gains_columns = !partitions_.empty() && format != Format::kText;
  if (!choose_use_ || is_columnar(format) || !are_alike || gains_columns) return SourceUse::kNone;
  return choose_use_(format, input.path);
}

std::unique_ptr<TableReader> InputTable::open_reader() {
  if (options_.record_start && file_head_.format != Format::kText) {
    fail(file_->name(), std::string("--record-start joins lines of text, and this is a table") +
                            (is_columnar(file_head_.format) ? "" : ": give --input-format text"));
  }
  switch (file_head_.format) {
    case Format::kParquet: return read_parquet(*file_, options_);
    case Format::kArrow: return read_arrow(*file_, options_);
    case Format::kCsv:
    case Format::kTsv: return read_delimited(*file_, options_, file_head_);
    case Format::kJsonLines:
      if (options_.wants_every_string && options_.source_use == SourceUse::kAlone)
        return read_whole_objects(*file_, options_, file_head_);
      if (json_columns_.columns().empty() && file_->can_reopen()) survey_json_files();
      return read_json_lines(*file_, options_, json_columns_, file_head_);
    default: return read_records(*file_, options_, file_head_);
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
  const auto stored = std::span(schema_->fields()).first(stored_columns());
  const bool is_in_order =
      std::ranges::equal(theirs.fields(), stored, {}, &arrow::Field::name, &arrow::Field::name);
  is_spelt_as_first_ =
      is_in_order && file_head_.format == head_.format && file_head_.dialect == head_.dialect;
  if (options_.source_use != SourceUse::kNone && !is_delimited(head_.format) && !is_spelt_as_first_)
    fail(file_->name(), "its format differs from that of " + first_name_ + ": give --format");
  places_.clear();
  for (const auto& field : stored) {
    const std::vector<int> found = is_in_order ? std::vector{static_cast<int>(places_.size())}
                                               : columns_named(theirs, field->name());
    if (found.size() != 1) differ("it has no single '" + field->name() + "'");
    const arrow::DataType& type = *theirs.field(found[0])->type();
    const bool converts = type.id() == arrow::Type::NA ||
                          (holds_text(type) && holds_text(*field->type())) ||
                          differs_only_in_unit(type, *field->type());
    if (!converts && !type.Equals(field->type())) {
      differ("'" + field->name() + "' holds " + type.ToString() + ", not " +
             field->type()->ToString());
    }
    if (!fits_enums_of(*field, *theirs.field(found[0])))
      differ("'" + field->name() + "' is not the same Enum");
    places_.push_back(found[0]);
  }
  for (int i = 0; i < theirs.num_fields() && !is_in_order; ++i) {
    if (std::ranges::count(places_, i) != 1)
      differ("it also has '" + theirs.field(i)->name() + "'");
  }
}

const SourcedRows* InputTable::peek() {
  if (!ahead_) ahead_ = next();
  return ahead_ ? &*ahead_ : nullptr;
}

std::optional<SourcedRows> InputTable::next() {
  if (ahead_) return std::exchange(ahead_, std::nullopt);
  while (reader_) {
    std::optional<NumberedRows> rows =
        std::exchange(skips_file_, false) ? std::nullopt : reader_->next();
    if (!rows) {
      if (open_next()) match_columns();
      continue;
    }
    arrow::ArrayVector columns;
    for (const int place : places_) {
      const arrow::Field& field = *schema_->field(static_cast<int>(columns.size()));
      columns.push_back(cast(rows->batch->column(place), field.type(), field.name()));
    }
    for (const PartitionColumn& partition : partitions_) {
      columns.push_back(unwrap(arrow::MakeArrayFromScalar(*partition.value_by_file[opened_ - 1],
                                                          rows->batch->num_rows()),
                               file_->name()));
    }
    if (!is_spelt_as_first_) rows->source.reset();
    rows->batch = arrow::RecordBatch::Make(schema_, rows->batch->num_rows(), columns);
    const double share = reader_->share_read().value_or(file_->share_read());
    return SourcedRows{
        std::move(*rows), file_->name(), opened_ - 1, !is_columnar(file_head_.format),
        bytes_of_earlier_files_ + static_cast<std::uint64_t>(share * paths_[opened_ - 1].bytes)};
  }
  return {};
}

}  // namespace harrow::files
