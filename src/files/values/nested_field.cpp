#include "files/values/nested_field.hpp"

#include <arrow/array.h>
#include <arrow/array/concatenate.h>
#include <arrow/extension/json.h>

#include <algorithm>

#include "fields/text.hpp"
#include "files/io/errors.hpp"
#include "files/values/json_objects.hpp"
#include "files/values/json_strings.hpp"
#include "files/values/read_options.hpp"
#include "files/values/text_column.hpp"

namespace harrow::files {
namespace {

/// Finds one path in row after row of JSON.
class JsonPath {
 public:
  JsonPath(std::string_view path, const RowPlaces& places)
      : path_(path), places_(places), objects_(places.file) {}

  /// The value's spelling, within `json`. Empty if it is absent or null.
  std::string_view find(std::string_view json, std::int64_t row) {
    Found exact;
    Found in_other_case;
    pending_.assign(1, {fields::trimmed(json), path_, true});
    while (!pending_.empty()) {
      const auto [object, rest, is_exact] = pending_.back();
      pending_.pop_back();
      if (object.starts_with('[')) refuse(row, "lies within a list, and a path cannot enter one");
      if (!object.starts_with('{')) continue;
      for (const JsonMember& member : objects_.members(object, places_.line_of(row))) {
        const std::string_view name = rest.substr(0, member.key.size());
        if (member.kind == kJsonNull || !fields::equals_ignoring_case(name, member.key)) continue;
        const bool is_still_exact = is_exact && name == member.key;
        if (name == rest) (is_still_exact ? exact : in_other_case).add(member.spelling);
        if (name != rest && rest[name.size()] == '.')
          pending_.push_back({member.spelling, rest.substr(name.size() + 1), is_still_exact});
      }
    }
    const Found& found = exact.count > 0 ? exact : in_other_case;
    if (found.count > 1) refuse(row, "is there twice");
    return found.spelling;
  }

 private:
  struct Found {
    void add(std::string_view value) {
      spelling = value;
      ++count;
    }

    std::string_view spelling;
    int count = 0;
  };
  struct Pending {
    std::string_view object;
    std::string_view rest;
    bool is_exact;
  };

  [[noreturn]] void refuse(std::int64_t row, const char* problem) const {
    fail(at_line(places_.file, places_.line_of(row)),
         "the field '" + std::string(path_) + "' " + problem);
  }

  std::string_view path_;
  const RowPlaces& places_;
  JsonObjects objects_;
  std::vector<Pending> pending_;
};

/// The values at a path in an array of JSON, with their places in its text.
struct JsonField {
  JsonField(const ArrayPointer& json, std::string_view path, const RowPlaces& places)
      : objects(as_bytes(storage_of(json))) {
    JsonPath finder(path, places);
    TextColumn found;
    for (std::int64_t row = 0; row < objects->length(); ++row) {
      spellings.push_back(objects->IsValid(row) ? finder.find(objects->GetView(row), row) : "");
      if (spellings.back().empty()) found.append_null();
      if (!spellings.back().empty()) found.append(spellings.back());
    }
    values = arrow::ExtensionType::WrapArray(arrow::extension::json(),
                                             std::move(found).finish(arrow::utf8()));
  }

  ArrayPointer objects_with(const ArrayPointer& new_values) const {
    const auto fresh = as_bytes(storage_of(new_values));
    TextColumn result;
    for (std::int64_t row = 0; row < objects->length(); ++row) {
      std::string_view rest = objects->GetView(row);
      if (const std::string_view old = spellings[row]; !old.empty()) {
        result.append_piece(rest.substr(0, old.data() - rest.data()));
        result.append_piece(fresh->GetView(row));
        rest.remove_prefix(old.data() + old.size() - rest.data());
      }
      if (objects->IsNull(row)) result.append_null();
      if (objects->IsValid(row)) result.append(rest);
    }
    return std::move(result).finish(arrow::utf8());
  }

  std::shared_ptr<arrow::BinaryArray> objects;
  std::vector<std::string_view> spellings;
  ArrayPointer values;
};

}  // namespace

std::optional<NestedField> NestedField::find(const arrow::DataType& column,
                                             const std::string& path) {
  NestedField found;
  if (holds_json(column) && !path.empty()) {
    found.json_path_ = path;
    return found;
  }
  if (column.id() != arrow::Type::STRUCT) return {};
  found.children_ = columns_named(arrow::Schema(column.fields()), path);
  if (found.children_.size() == 1) return found;
  for (int i = 0; i < column.num_fields(); ++i) {
    const arrow::Field& child = *column.field(i);
    if (!is_within(path, child.name())) continue;
    if (auto inner = find(*child.type(), path.substr(child.name().size() + 1))) {
      inner->children_.insert(inner->children_.begin(), i);
      return inner;
    }
  }
  return {};
}

bool NestedField::overlaps(const NestedField& other) const {
  const auto [mine, theirs] = std::ranges::mismatch(children_, other.children_);
  if (mine != children_.end() || theirs != other.children_.end())
    return mine == children_.end() || theirs == other.children_.end();
  return !is_in_json() || !other.is_in_json() || json_path_ == other.json_path_ ||
         is_within(json_path_, other.json_path_) || is_within(other.json_path_, json_path_);
}

TypePointer NestedField::type_in(TypePointer column) const {
  for (const int child : children_) column = column->field(child)->type();
  return column;
}

NestedField NestedField::in_first_child() const {
  NestedField inner = *this;
  inner.children_.erase(inner.children_.begin());
  return inner;
}

ArrayPointer NestedField::values(const ArrayPointer& column, const RowPlaces& places) const {
  ArrayPointer array = column;
  for (const int child : children_)
    array = unwrap(static_cast<const arrow::StructArray&>(*array).GetFlattenedField(child),
                   places.file);
  return is_in_json() ? JsonField(array, json_path_, places).values : array;
}

ArrayPointer NestedField::changed(
    const ArrayPointer& column, const RowPlaces& places,
    const std::function<ArrayPointer(const ArrayPointer&)>& change) const {
  if (!children_.empty()) {
    // The copy's children have only these rows.
    const auto data = unwrap(arrow::Concatenate({column}), places.file)->data()->Copy();
    auto& child = data->child_data[children_[0]];
    child = in_first_child().changed(arrow::MakeArray(child), places, change)->data();
    return arrow::MakeArray(data);
  }
  if (!is_in_json()) return change(column);
  const JsonField field(column, json_path_, places);
  return arrow::ExtensionType::WrapArray(
      column->type(),
      cast(field.objects_with(change(field.values)), storage_of(column)->type(), json_path_));
}

NestedField::FieldPointer NestedField::changed(
    const FieldPointer& column,
    const std::function<FieldPointer(const FieldPointer&)>& change) const {
  if (children_.empty()) return change(column);
  arrow::FieldVector fields = column->type()->fields();
  fields[children_[0]] = in_first_child().changed(fields[children_[0]], change);
  return column->WithType(with_fields(column->type(), fields));
}

ArrayPointer json_as_text(const ArrayPointer& json) {
  const auto spellings = as_bytes(storage_of(json));
  TextColumn texts;
  std::string value;
  for (std::int64_t row = 0; row < spellings->length(); ++row) {
    const std::string_view spelling = spellings->GetView(row);
    if (spellings->IsNull(row)) {
      texts.append_null();
    } else if (spelling.starts_with('"')) {
      value.clear();
      append_json_value(spelling, value);
      texts.append(value);
    } else {
      texts.append(spelling);
    }
  }
  return std::move(texts).finish(arrow::utf8());
}

}  // namespace harrow::files
