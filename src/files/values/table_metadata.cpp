#include "files/values/table_metadata.hpp"

#include <arrow/array/array_binary.h>
#include <arrow/type.h>
#include <arrow/util/key_value_metadata.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "files/values/json_objects.hpp"
#include "files/values/rewrite_strings.hpp"
#include "files/values/text_column.hpp"
#include "files/values/unique_names.hpp"

namespace harrow::files {
namespace {

using Json = nlohmann::ordered_json;
using Metadata = std::shared_ptr<const arrow::KeyValueMetadata>;
using Rewrite = std::function<std::string(const std::string&)>;

/// Each has a copy of the schema in a form of its own, and its reader does without it.
constexpr std::string_view kSchemaCopies[] = {"org.apache.spark.sql.parquet.row.metadata",
                                              "avro.schema",
                                              "parquet.avro.schema",
                                              "parquet.proto.descriptor",
                                              "iceberg.schema",
                                              "huggingface",
                                              "r"};

bool is_schema_copy(const std::string& key) { return std::ranges::count(kSchemaCopies, key) > 0; }

/// `change` returns an entry's new value, or nothing to drop it.
Metadata changed(const Metadata& metadata, auto change) {
  if (!metadata) return nullptr;
  auto kept = std::make_shared<arrow::KeyValueMetadata>();
  for (std::int64_t i = 0; i < metadata->size(); ++i) {
    if (const std::optional<std::string> value = change(metadata->key(i), metadata->value(i)))
      kept->Append(metadata->key(i), *value);
  }
  return kept;
}

/// Nothing unless the text is a JSON object and `edit` returns true.
std::optional<std::string> edited(const std::string& text, auto edit) {
  if (!is_json(text)) return {};  // which bounds its depth
  Json json = Json::parse(text, nullptr, false);
  if (!json.is_object() || !edit(json)) return {};
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json* member(Json* object, const std::string& key) {
  return object != nullptr && object->contains(key) ? &(*object)[key] : nullptr;
}

std::optional<std::string> text_of(const Json* value) {
  if (value == nullptr || !value->is_string()) return {};
  return value->get<std::string>();
}

void erase_items(Json* array, auto is_erased) {
  if (array != nullptr && array->is_array())
    std::erase_if(array->get_ref<Json::array_t&>(), is_erased);
}

void for_each_item(Json* array, auto visit) {
  if (array != nullptr && array->is_array()) std::for_each(array->begin(), array->end(), visit);
}

bool lists_enum(const std::string& key) { return key.starts_with("_PL_ENUM_VALUES"); }

/// Each value follows its length and a semicolon. Values that become equal are listed once.
std::optional<std::string> rewrite_enum(std::string_view list, const Rewrite& rewrite) {
  std::string result;
  std::set<std::string> listed;
  while (!list.empty()) {
    std::size_t length = 0;
    const char* end = std::from_chars(list.data(), list.data() + list.size(), length).ptr;
    list.remove_prefix(end - list.data());
    if (!list.starts_with(';') || length >= list.size()) return {};
    const std::string value = rewrite(std::string(list.substr(1, length)));
    list.remove_prefix(1 + length);
    if (listed.insert(value).second) result += std::to_string(value.size()) + ';' + value;
  }
  return result;
}

std::optional<std::string> enum_of(const arrow::Field& field) {
  for (std::int64_t i = 0; field.metadata() && i < field.metadata()->size(); ++i) {
    if (lists_enum(field.metadata()->key(i))) return field.metadata()->value(i);
  }
  return {};
}

class SchemaRewriter {
 public:
  explicit SchemaRewriter(const Rewrite& rewrite) : rewrite_(rewrite) {}

  SchemaPointer rewrite(const arrow::Schema& schema) {
    const arrow::FieldVector fields = rewrite_fields(schema.fields(), true);
    for (int i = 0; i < schema.num_fields(); ++i)
      new_names_.emplace(schema.field(i)->name(), fields[i]->name());
    const bool is_renamed = !arrow::Schema(fields).Equals(schema);
    const auto change = [&](const std::string& key,
                            const std::string& value) -> std::optional<std::string> {
      if (key == "pandas") return edited(value, [&](auto& json) { return rewrite_pandas(json); });
      if (key == "geo") return keeps_geometries(value) ? std::optional(value) : std::nullopt;
      const std::optional<std::string> text = rewrite_entry(key, value);
      return is_schema_copy(key) && (is_renamed || text != value) ? std::nullopt : text;
    };
    return arrow::schema(fields, changed(schema.metadata(), change));
  }

 private:
  bool keeps_geometries(const std::string& geo) const {
    const auto names_none_renamed = [&](Json& json) {
      Json* columns = member(&json, "columns");
      return std::ranges::none_of(new_names_, [&](const auto& names) {
        return names.first != names.second && member(columns, names.first) != nullptr;
      });
    };
    return edited(geo, names_none_renamed).has_value();
  }

  arrow::FieldVector rewrite_fields(arrow::FieldVector fields, bool renames) const {
    std::vector<std::string> names;
    UniqueNames taken;
    for (const auto& field : fields) {
      names.push_back(renames ? rewrite_(field->name()) : field->name());
      if (names.back() == field->name()) taken.reserve(field->name());
    }
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const arrow::Field& old = *fields[i];
      const auto change = [&](const auto& key, const auto& value) {
        return rewrite_entry(key, value);
      };
      fields[i] =
          arrow::field(names[i] == old.name() ? names[i] : taken.take(names[i]),
                       rewrite_type(old.type()), old.nullable(), changed(old.metadata(), change));
    }
    return fields;
  }

  /// Only a struct's fields have names that users gave, and a map's entries are not such a struct.
  TypePointer rewrite_type(const TypePointer& type) const {
    if (type->id() != arrow::Type::MAP)
      return with_fields(type, rewrite_fields(type->fields(), type->id() == arrow::Type::STRUCT));
    const auto& entries = type->field(0);
    const arrow::FieldVector pair = rewrite_fields(entries->type()->fields(), false);
    return with_fields(type, {entries->WithType(arrow::struct_(pair))});
  }

  std::optional<std::string> rewrite_entry(const std::string& key, const std::string& value) const {
    if (lists_enum(key)) return rewrite_enum(value, rewrite_);
    if (key.starts_with("ARROW:") || key.starts_with("PARQUET:") || key.starts_with("_PL_"))
      return value;
    if (rewrite_(key) != key) return {};
    return is_json(value) ? rewrite_json(value) : rewrite_(value);
  }

  std::string rewrite_json(const std::string& json) const {
    const auto rewrite_each = [&](const Strings& strings) {
      TextColumn texts;
      for (const auto value : static_cast<const arrow::StringArray&>(*strings.values))
        texts.append(rewrite_(std::string(value.value_or(""))));
      return std::move(texts).finish(arrow::utf8());
    };
    const ArrayPointer texts = rewrite_json_strings(
        {text_array(json)}, {.rewrite = rewrite_each, .observe_numbers = [](const Strings&) {}});
    return static_cast<const arrow::StringArray&>(*texts).GetString(0);
  }

  /// Its names and attributes are the user's. The rest are pandas' own words.
  bool rewrite_pandas(Json& json) const {
    const auto rename = [&](Json* name) {
      const std::optional<std::string> old = text_of(name);
      if (!old) return;
      const auto known = new_names_.find(*old);
      *name = known != new_names_.end() ? known->second : rewrite_(*old);
    };
    for (const char* list : {"columns", "index_columns", "column_indexes"}) {
      for_each_item(member(&json, list), [&](Json& item) {
        for (Json* name : {&item, member(&item, "name"), member(&item, "field_name")}) rename(name);
      });
    }
    if (Json* attributes = member(&json, "attributes")) {
      Json clean = Json::parse(rewrite_json(attributes->dump()), nullptr, false);
      *attributes = clean.is_discarded() ? Json::object() : std::move(clean);
    }
    return true;
  }

  const Rewrite& rewrite_;
  std::map<std::string, std::string> new_names_;
};

}  // namespace

SchemaPointer with_metadata_of(const arrow::Schema& input, const arrow::Schema& result,
                               bool joins_files) {
  const bool has_same_columns = input.Equals(result);
  const auto is_gone = [&](const Json* name) {
    const std::optional<std::string> text = text_of(name);
    const auto before = text ? input.GetFieldByName(*text) : nullptr;
    const auto after = text ? result.GetFieldByName(*text) : nullptr;
    return before && (!after || !after->type()->Equals(before->type()));
  };
  const auto update_pandas = [&](Json& json) {
    erase_items(member(&json, "index_columns"), [&](Json& name) { return is_gone(&name); });
    erase_items(member(&json, "columns"),
                [&](Json& column) { return is_gone(member(&column, "field_name")); });
    // It tells the type of the columns' names, which a new one need not have.
    erase_items(member(&json, "column_indexes"), [](Json& /*level*/) { return true; });
    return true;
  };
  const auto update_geo = [&](Json& json) {
    Json* columns = member(&json, "columns");
    if (columns == nullptr || !columns->is_object()) return false;
    for (auto& [key, column] : columns->get_ref<Json::object_t&>()) {
      const Json name = key;
      if (is_gone(&name) || !column.is_object()) return false;
      if (!joins_files) continue;
      // These hold for the first file alone.
      column.erase("bbox");
      erase_items(member(&column, "geometry_types"), [](Json& /*type*/) { return true; });
    }
    return true;
  };
  const auto change = [&](const std::string& key,
                          const std::string& value) -> std::optional<std::string> {
    if (key == "geo" && (joins_files || !has_same_columns)) return edited(value, update_geo);
    if (has_same_columns) return value;
    if (key == "pandas") return edited(value, update_pandas);
    return is_schema_copy(key) ? std::nullopt : std::optional(value);
  };
  return result.WithMetadata(changed(input.metadata(), change));
}

SchemaPointer rewrite_schema(const arrow::Schema& schema, const Rewrite& rewrite) {
  return SchemaRewriter(rewrite).rewrite(schema);
}

std::shared_ptr<arrow::Field> rewrite_enums(const std::shared_ptr<arrow::Field>& field,
                                            const Rewrite& rewrite) {
  arrow::FieldVector children = field->type()->fields();
  for (auto& child : children) child = rewrite_enums(child, rewrite);
  const auto change = [&](const std::string& key, const std::string& value) {
    return lists_enum(key) ? rewrite_enum(value, rewrite) : value;
  };
  return arrow::field(field->name(), with_fields(field->type(), children), field->nullable(),
                      changed(field->metadata(), change));
}

bool fits_enums_of(const arrow::Field& field, const arrow::Field& other) {
  if (other.type()->id() == arrow::Type::NA) return true;
  if (const auto values = enum_of(field)) return values == enum_of(other);
  return std::ranges::equal(
      field.type()->fields(), other.type()->fields(),
      [](const auto& mine, const auto& theirs) { return fits_enums_of(*mine, *theirs); });
}

std::optional<RangeIndex> named_range_index(const arrow::Schema& schema) {
  std::optional<RangeIndex> index;
  std::shared_ptr<arrow::Field> field;
  const auto store_as_column = [&](Json& json) {
    Json* levels = member(&json, "index_columns");
    if (levels == nullptr || !levels->is_array() || levels->size() != 1) return false;
    Json* range = &levels->front();
    const std::optional<std::string> name = text_of(member(range, "name"));
    const Json* bounds[] = {member(range, "start"), member(range, "stop"), member(range, "step")};
    // No sum of two overflows.
    const auto is_usable = [](const Json* n) {
      return n != nullptr && n->is_number_integer() &&
             n->get<std::int64_t>() / (INT64_MAX / 4) == 0;
    };
    if (!name || !schema.GetAllFieldIndices(*name).empty() ||
        !std::ranges::all_of(bounds, is_usable))
      return false;
    const auto start = bounds[0]->get<std::int64_t>();
    const auto step = bounds[2]->get<std::int64_t>();
    if (step == 0) return false;
    const std::int64_t distance = bounds[1]->get<std::int64_t>() - start;
    index = {start, step, distance / step + (distance % step != 0 ? 1 : 0)};
    field = arrow::field(*name, arrow::int64());
    *range = *name;
    if (Json* columns = member(&json, "columns"); columns != nullptr && columns->is_array()) {
      columns->push_back({{"name", *name},
                          {"field_name", *name},
                          {"pandas_type", "int64"},
                          {"numpy_type", "int64"},
                          {"metadata", nullptr}});
    }
    return true;
  };
  const Metadata metadata = changed(schema.metadata(), [&](const auto& key, const auto& value) {
    return key == "pandas" ? edited(value, store_as_column) : value;
  });
  if (!index) return {};
  arrow::FieldVector fields = schema.fields();
  fields.push_back(field);
  index->schema = arrow::schema(fields, metadata);
  return index;
}

}  // namespace harrow::files
