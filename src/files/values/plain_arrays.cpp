#include "files/values/plain_arrays.hpp"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/array/util.h>
#include <arrow/compute/api_vector.h>
#include <arrow/compute/cast.h>
#include <arrow/extension_type.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>

#include "files/io/errors.hpp"
#include "files/values/read_options.hpp"

namespace harrow::files {
namespace {

using arrow::Type;

/// Applies `change` to each type within this one, innermost first.
TypePointer rewrite(const TypePointer& type, TypePointer (*change)(const TypePointer&)) {
  if (type->id() == Type::DICTIONARY) {
    const auto& dictionary = static_cast<const arrow::DictionaryType&>(*type);
    return change(arrow::dictionary(
        dictionary.index_type(), rewrite(dictionary.value_type(), change), dictionary.ordered()));
  }
  arrow::FieldVector fields;
  for (const auto& field : type->fields()) {
    fields.push_back(field->WithType(rewrite(field->type(), change)));
  }
  return change(with_fields(type, fields));
}

TypePointer replace_view(const TypePointer& type) {
  if (type->id() == Type::STRING_VIEW) return arrow::large_utf8();
  return type->id() == Type::BINARY_VIEW ? arrow::large_binary() : type;
}

TypePointer replace_dictionary(const TypePointer& type) {
  if (type->id() != Type::DICTIONARY) return type;
  return static_cast<const arrow::DictionaryType&>(*type).value_type();
}

}  // namespace

bool holds_text(const arrow::DataType& type) {
  if (type.id() == Type::DICTIONARY) {
    return holds_text(*static_cast<const arrow::DictionaryType&>(type).value_type());
  }
  return arrow::is_base_binary_like(type.id()) || arrow::is_binary_view_like(type.id());
}

bool is_extension(const arrow::DataType& type, std::string_view extension_name) {
  return type.id() == Type::EXTENSION &&
         static_cast<const arrow::ExtensionType&>(type).extension_name() == extension_name;
}

ArrayPointer storage_of(const ArrayPointer& array) {
  if (array->type_id() != Type::EXTENSION) return array;
  return static_cast<const arrow::ExtensionArray&>(*array).storage();
}

TypePointer with_fields(const TypePointer& type, const arrow::FieldVector& fields) {
  switch (type->id()) {
    case Type::STRUCT: return arrow::struct_(fields);
    case Type::LIST: return arrow::list(fields[0]);
    case Type::LARGE_LIST: return arrow::large_list(fields[0]);
    case Type::FIXED_SIZE_LIST:
      return arrow::fixed_size_list(
          fields[0], static_cast<const arrow::FixedSizeListType&>(*type).list_size());
    case Type::MAP:
      return std::make_shared<arrow::MapType>(
          fields[0], static_cast<const arrow::MapType&>(*type).keys_sorted());
    default: return type;
  }
}

std::vector<int> columns_named(const arrow::Schema& schema, const std::string& name) {
  std::vector<int> found = schema.GetAllFieldIndices(name);
  if (!found.empty()) return found;
  for (int i = 0; i < schema.num_fields(); ++i) {
    if (is_same_name(schema.field(i)->name(), name)) found.push_back(i);
  }
  return found;
}

std::shared_ptr<arrow::RecordBatch> empty_batch(const std::shared_ptr<arrow::Schema>& schema) {
  arrow::ArrayVector columns;
  for (const auto& field : schema->fields())
    columns.push_back(unwrap(arrow::MakeArrayOfNull(field->type(), 0), field->name()));
  return arrow::RecordBatch::Make(schema, 0, columns);
}

/// Arrow cannot filter views, so they go through the type with offsets and back.
std::shared_ptr<arrow::RecordBatch> with_lines(const arrow::RecordBatch& batch,
                                               const ArrayPointer& lines) {
  arrow::ArrayVector columns{lines};
  for (int i = 1; i < batch.num_columns(); ++i) {
    const auto value = unwrap(batch.column(i)->GetScalar(0), batch.column_name(i));
    columns.push_back(
        unwrap(arrow::MakeArrayFromScalar(*value, lines->length()), batch.column_name(i)));
  }
  return arrow::RecordBatch::Make(batch.schema(), lines->length(), columns);
}

std::shared_ptr<arrow::RecordBatch> filter(const std::shared_ptr<arrow::RecordBatch>& batch,
                                           const std::shared_ptr<arrow::BooleanArray>& kept) {
  if (!kept || kept->true_count() == batch->num_rows()) return batch;
  arrow::ArrayVector columns = batch->columns();
  for (int i = 0; i < batch->num_columns(); ++i) {
    const std::string& name = batch->column_name(i);
    const auto rows = unwrap(arrow::compute::Filter(without_views(columns[i], name), kept), name);
    columns[i] = cast(rows.make_array(), columns[i]->type(), name);
  }
  return arrow::RecordBatch::Make(batch->schema(), kept->true_count(), columns);
}

ArrayPointer cast(const ArrayPointer& array, const TypePointer& type, const std::string& name) {
  if (array->type()->Equals(type)) return array;
  return unwrap(arrow::compute::Cast(*array, type), "cannot convert column '" + name + "'");
}

std::shared_ptr<arrow::BinaryArray> as_bytes(const ArrayPointer& texts) {
  return std::static_pointer_cast<arrow::BinaryArray>(cast(texts, arrow::binary(), "text"));
}

ArrayPointer without_views(const ArrayPointer& array, const std::string& name) {
  return cast(array, rewrite(array->type(), replace_view), name);
}

ArrayPointer without_dictionaries(const ArrayPointer& array, const std::string& name) {
  if (rewrite(array->type(), replace_dictionary)->Equals(array->type())) return array;
  const ArrayPointer plain = without_views(array, name);
  return cast(plain, rewrite(plain->type(), replace_dictionary), name);
}

}  // namespace harrow::files
