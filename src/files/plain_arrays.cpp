#include "files/plain_arrays.hpp"

#include <arrow/array/array_base.h>
#include <arrow/compute/cast.h>

#include "files/errors.hpp"

namespace harrow::files {
namespace {

using arrow::Type;
using TypePointer = std::shared_ptr<arrow::DataType>;

/// Applies `change` to each type within this one, innermost first.
TypePointer rewrite(const TypePointer& type, TypePointer (*change)(const TypePointer&)) {
  arrow::FieldVector fields;
  for (const auto& field : type->fields()) {
    fields.push_back(field->WithType(rewrite(field->type(), change)));
  }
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
    case Type::DICTIONARY: {
      const auto& dictionary = static_cast<const arrow::DictionaryType&>(*type);
      return change(arrow::dictionary(
          dictionary.index_type(), rewrite(dictionary.value_type(), change), dictionary.ordered()));
    }
    default: return change(type);
  }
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

ArrayPointer cast(const ArrayPointer& array, const TypePointer& type, const std::string& name) {
  if (array->type()->Equals(type)) return array;
  return unwrap(arrow::compute::Cast(*array, type), "cannot convert column '" + name + "'");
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
