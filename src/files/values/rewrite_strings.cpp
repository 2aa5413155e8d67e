#include "files/values/rewrite_strings.hpp"

#include <arrow/array.h>
#include <arrow/array/concatenate.h>
#include <arrow/compute/api_vector.h>
#include <arrow/datum.h>
#include <arrow/extension_type.h>

#include <algorithm>

#include "files/io/errors.hpp"
#include "files/values/text_column.hpp"
#include "files/values/unique_names.hpp"

namespace harrow::files {
namespace {

using arrow::Type;

template <class List>
RowOf row_of_item(const ArrayPointer& lists, RowOf row_of) {
  return [lists, row_of = std::move(row_of)](std::int64_t item) {
    const auto* ends = static_cast<const List&>(*lists).raw_value_offsets() + 1;
    return row_of(std::upper_bound(ends, ends + lists->length() - 1, item) - ends);
  };
}

/// Parquet's VARIANT, whose values are encoded with their lengths.
bool is_variant(const arrow::DataType& type) {
  const auto has_bytes = [&](const char* name) {
    const auto field = static_cast<const arrow::StructType&>(type).GetFieldByName(name);
    return field && holds_text(*field->type()) && !arrow::is_string(field->type()->id());
  };
  return type.id() == Type::STRUCT && has_bytes("metadata") && has_bytes("value");
}

/// The parts that are shredded into columns of their own are plain values, and may change.
bool has_same_encoded_parts(const arrow::ArrayData& before, const arrow::ArrayData& after) {
  for (int i = 0; i < before.type->num_fields(); ++i) {
    const arrow::Field& field = *before.type->field(i);
    const bool is_encoded = holds_text(*field.type()) && field.name() != "typed_value";
    const auto& old = before.child_data[i];
    const auto& fresh = after.child_data[i];
    if (is_encoded && !arrow::MakeArray(old)->Equals(arrow::MakeArray(fresh))) return false;
    if (!has_same_encoded_parts(*old, *fresh)) return false;
  }
  return true;
}

class ColumnRewriter {
 public:
  ColumnRewriter(const StringRewriter& rewriter, const std::string& name)
      : rewriter_(rewriter), name_(name) {}

  ArrayPointer rewrite(const ArrayPointer& array, const RowOf& row_of) const {
    const auto& type = array->type();
    if (type->id() == Type::EXTENSION) {
      const ArrayPointer storage = storage_of(array);
      if (is_extension(*type, "arrow.uuid")) return array;
      if (!holds_json(*type))
        return arrow::ExtensionType::WrapArray(type, rewrite(storage, row_of));
      const ArrayPointer texts =
          rewrite_json_strings({cast(storage, arrow::utf8(), name_), row_of}, rewriter_);
      return arrow::ExtensionType::WrapArray(type, cast(texts, storage->type(), name_));
    }
    if (type->id() == Type::DICTIONARY) return rewrite_dictionary(array, row_of);
    if (holds_text(*type)) {
      const ArrayPointer values = rewriter_.rewrite({array, row_of});
      if (rewriter_.observe) rewriter_.observe({array, row_of}, values);
      return cast(values, type, name_);
    }
    if (type->id() == Type::FIXED_SIZE_BINARY) {
      const ArrayPointer bytes = rewrite(cast(array, arrow::binary(), name_), row_of);
      return cast(bytes, type, name_);  // which fails if a length has changed
    }
    const bool is_number = arrow::is_integer(type->id()) || arrow::is_decimal(type->id());
    if (is_number && rewriter_.observe_numbers) rewriter_.observe_numbers({array, row_of});
    return type->num_fields() == 0 ? array : rewrite_children(array, row_of);
  }

 private:
  ArrayPointer rewrite_children(const ArrayPointer& slice, const RowOf& row_of) const {
    // The copy's children have only the items of these rows.
    const ArrayPointer parent = unwrap(arrow::Concatenate({slice}), name_);
    const auto data = parent->data()->Copy();
    for (auto& child : data->child_data)
      child = rewrite(arrow::MakeArray(child), row_of_child(parent, row_of))->data();
    if (is_variant(*parent->type()) && !has_same_encoded_parts(*parent->data(), *data)) {
      fail("column '" + name_ + "'",
           "a rule matches within a VARIANT, which cannot be rewritten: store it as JSON");
    }
    if (parent->type_id() == Type::MAP) {
      auto& keys = data->child_data[0]->child_data[0];
      keys = distinct_keys(static_cast<const arrow::MapArray&>(*parent), arrow::MakeArray(keys))
                 ->data();
    }
    return arrow::MakeArray(data);
  }

  RowOf row_of_child(const ArrayPointer& parent, const RowOf& row_of) const {
    switch (parent->type_id()) {
      case Type::STRUCT:
      case Type::SPARSE_UNION: return row_of;
      case Type::LIST:
      case Type::MAP: return row_of_item<arrow::ListArray>(parent, row_of);
      case Type::LARGE_LIST: return row_of_item<arrow::LargeListArray>(parent, row_of);
      case Type::FIXED_SIZE_LIST:
        return
            [row_of, size = static_cast<const arrow::FixedSizeListArray&>(*parent).value_length()](
                std::int64_t item) { return row_of(item / size); };
      default:
        return [this, parent](std::int64_t /*item*/) -> std::int64_t {
          fail("column '" + name_ + "'", "cannot tell the row of a value in " +
                                             parent->type()->ToString() + ": store it as a list");
        };
    }
  }

  ArrayPointer distinct_keys(const arrow::MapArray& maps, const ArrayPointer& keys) const {
    if (!holds_text(*keys->type()) || keys->Equals(maps.keys())) return keys;
    const auto texts = as_bytes(keys);
    TextColumn distinct;
    for (std::int64_t row = 0; row < maps.length(); ++row) {
      UniqueNames names;
      for (std::int64_t key = maps.value_offset(row); key < maps.value_offset(row + 1); ++key)
        distinct.append(names.take(texts->GetString(key)));
    }
    return cast(std::move(distinct).finish(arrow::binary()), keys->type(), name_);
  }

  ArrayPointer rewrite_dictionary(const ArrayPointer& array, const RowOf& row_of) const {
    const auto& coded = static_cast<const arrow::DictionaryArray&>(*array);
    if (!holds_text(*array->type())) {
      const ArrayPointer plain = without_dictionaries(array, name_);
      const ArrayPointer values = rewrite(plain, row_of);
      return values == plain ? array : cast(values, array->type(), name_);
    }
    const auto last_use = [&](std::int64_t value) {
      std::int64_t at = std::max<std::int64_t>(coded.length() - 1, 0);
      while (at > 0 && (coded.IsNull(at) || coded.GetValueIndex(at) != value)) --at;
      return row_of(at);
    };
    const ArrayPointer values = rewriter_.rewrite({coded.dictionary(), last_use});
    if (rewriter_.observe) rewriter_.observe({array, row_of}, nullptr);
    // Values may have become equal, and pandas refuses categories that are.
    const arrow::DictionaryArray distinct(
        unwrap(arrow::compute::DictionaryEncode(
                   values, arrow::compute::DictionaryEncodeOptions(
                               arrow::compute::DictionaryEncodeOptions::ENCODE)),
               name_)
            .array());
    return unwrap(coded.Transpose(array->type(),
                                  cast(distinct.dictionary(), coded.dictionary()->type(), name_),
                                  distinct.data()->GetValues<std::int32_t>(1)),
                  name_);
  }

  const StringRewriter& rewriter_;
  const std::string& name_;
};

}  // namespace

ArrayPointer rewrite_strings(const ArrayPointer& column, const StringRewriter& rewriter,
                             const std::string& name) {
  return ColumnRewriter(rewriter, name).rewrite(column, std::identity());
}

}  // namespace harrow::files
