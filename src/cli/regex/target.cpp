#include "cli/regex/target.hpp"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/printable.hpp"
#include "files/io/errors.hpp"

namespace harrow::cli {
namespace {

files::RowPlaces places_of(const files::SourcedRows& rows) {
  return {rows.file, [&rows](std::int64_t row) { return rows.number(row); }};
}

void list_nested_text(const arrow::Field& parent, const std::string& path,
                      std::vector<std::string>& paths) {
  if (parent.type()->id() != arrow::Type::STRUCT) return;
  for (const auto& field : parent.type()->fields()) {
    if (files::holds_text(*field->type())) paths.push_back(path + "." + field->name());
    list_nested_text(*field, path + "." + field->name(), paths);
  }
}

class TargetChooser {
 public:
  TargetChooser(const Invocation& invocation, const files::InputTable& table)
      : invocation_(invocation), table_(table), schema_(*table.schema()) {
    for (const auto& field : std::span(schema_.fields()).first(table.stored_columns())) {
      if (files::holds_text(*field->type())) text_columns_.push_back(field->name());
    }
    for (const auto& field : schema_.fields()) {
      if (text_columns_.empty() && is_columnar(table.format()) && files::holds_json(*field->type()))
        text_columns_.push_back(field->name());
    }
  }

  Targets choose() const {
    const std::vector<std::string>& named = invocation_.read.columns;
    if (named.empty() && text_columns_.size() != 1)
      refuse(text_columns_.empty() ? "" : "give --column NAME: ");
    Targets targets;
    for (const std::string& name : named.empty() ? text_columns_ : named) {
      const Target target = find(name);
      check_type(target);
      for (const Target& earlier : targets) {
        if (earlier.column() != target.column() || !earlier.field().overlaps(target.field()))
          continue;
        throw Error(
            printable(fmt::format("--column {} and --column {} overlap", earlier.name(), name)));
      }
      targets.push_back(target);
    }
    return targets;
  }

 private:
  Target find(const std::string& name) const {
    const std::vector<int> found = files::columns_named(schema_, name);
    if (found.size() == 1) return {schema_.field(found[0])->name(), found[0]};
    if (!found.empty())
      files::fail(table_.first_name(), fmt::format("several columns are named '{}'", name));
    for (int i = 0; i < schema_.num_fields(); ++i) {
      const arrow::Field& parent = *schema_.field(i);
      if (!files::is_within(name, parent.name())) continue;
      const std::string rest = name.substr(parent.name().size() + 1);
      if (const auto field = files::NestedField::find(*parent.type(), rest))
        return {name, i, *field};
    }
    refuse(fmt::format("there is no column '{}': ", name));
  }

  void check_type(const Target& target) const {
    const files::TypePointer type = target.field().type_in(schema_.field(target.column())->type());
    const bool is_spelt_as_text =
        files::holds_json(*type) || table_.format() == files::Format::kJsonLines;
    const bool may_have_strings = invocation_.command == Command::kRedact && type->num_fields() > 0;
    if (!files::holds_text(*type) && type->id() != arrow::Type::NA && !is_spelt_as_text &&
        !may_have_strings) {
      refuse(fmt::format("column '{}' holds {}, not text: ", target.name(), type->ToString()));
    }
    if (target.field().is_nested() && rewrites(invocation_.command) &&
        !invocation_.result_name.empty() && !invocation_.keep) {
      throw Error("a nested field is rewritten in place, so --name needs --keep");
    }
  }

  [[noreturn]] void refuse(const std::string& problem) const {
    std::vector<std::string> names = text_columns_;
    for (const auto& field : schema_.fields()) list_nested_text(*field, field->name(), names);
    std::string choices = names.empty()
                              ? "it has no text column"
                              : fmt::format("its text columns are {}", fmt::join(names, ", "));
    if (is_delimited(table_.format()))
      choices += " (if that is not its header, give --delimiter, --skip-rows or --no-header)";
    const bool lacks_advice = problem.empty() && !names.empty();
    files::fail(table_.first_name(), (lacks_advice ? "give --column NAME: " : problem) + choices);
  }

  const Invocation& invocation_;
  const files::InputTable& table_;
  const arrow::Schema& schema_;
  std::vector<std::string> text_columns_;
};

}  // namespace

Target::ArrayPointer Target::text_of(const files::SourcedRows& rows,
                                     const ArrayPointer& values) const {
  if (field_.is_in_json()) {
    if (values->length() > 0) sightings_->has_rows = true;
    if (values->null_count() < values->length()) sightings_->has_field = true;
    return files::json_as_text(values);
  }
  if (rows.columns_as_text.contains(column_)) return rows.columns_as_text.at(column_);
  ArrayPointer stored = files::storage_of(values);
  const bool is_whole = files::holds_text(*stored->type()) || stored->type()->num_fields() > 0;
  return is_whole ? stored : files::cast(stored, arrow::utf8(), name_);
}

Target::ArrayPointer Target::text(const files::SourcedRows& rows) const {
  return text_of(rows, field_.values(rows.batch->column(column_), places_of(rows)));
}

Target::ArrayPointer Target::changed(const files::SourcedRows& rows, const ArrayPointer& column,
                                     const Change& change) const {
  return field_.changed(column, places_of(rows), [&](const ArrayPointer& values) {
    const bool has_no_values = field_.is_nested() && values->type_id() == arrow::Type::NA;
    return has_no_values ? values : change(values, text_of(rows, values));
  });
}

void Target::check_found(const std::string& source) const {
  if (sightings_->has_rows && !sightings_->has_field)
    files::fail(source, fmt::format("no row has a value in a field '{}'", name_));
}

Targets choose_targets(const Invocation& invocation, const files::InputTable& table) {
  return TargetChooser(invocation, table).choose();
}

}  // namespace harrow::cli
