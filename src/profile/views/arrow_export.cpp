// A table through the Arrow C Data Interface. Text and lists have 64-bit offsets.
#include <algorithm>
#include <cstring>

#include "columns/arrow_export.hpp"
#include "harrow/profile/table.hpp"
#include "profile/text.hpp"

namespace harrow::profile {
namespace {

using columns::Exported;
using Type = TableColumn::Type;

/// One array with its type, before either is handed over.
struct Field {
  std::string format;
  std::string name;
  std::string metadata;
  std::int64_t length = 0;
  std::int64_t nulls = 0;
  std::vector<std::vector<char>> buffers;  // the first, of validity, is empty if all are valid
  std::vector<Field> children;
};

template <class Bytes, class Number>
void append_bytes(Bytes& bytes, Number number) {
  bytes.resize(bytes.size() + sizeof number);
  std::memcpy(bytes.data() + bytes.size() - sizeof number, &number, sizeof number);
}

template <class Predicate>
std::vector<char> bitmap(const std::vector<Value>& values, Predicate holds) {
  std::vector<char> bits((values.size() + 7) / 8);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (holds(values[i])) bits[i / 8] = static_cast<char>(bits[i / 8] | 1 << i % 8);
  }
  return bits;
}

void add_text(const std::vector<Value>& values, Field& field) {
  std::vector<char> offsets;
  std::string text;
  append_bytes(offsets, std::int64_t{0});
  for (const Value& value : values) {
    append_value(value, text);
    append_bytes(offsets, static_cast<std::int64_t>(text.size()));
  }
  field.format = "U";
  field.buffers.push_back(std::move(offsets));
  field.buffers.emplace_back(text.begin(), text.end());
}

void add_numbers(const TableColumn& column, Field& field) {
  bool is_real = column.type == Type::kReal;
  bool is_large = false;
  bool is_negative = false;
  for (const Value& value : column.values) {
    is_real = is_real || std::holds_alternative<double>(value);
    is_large = is_large || std::holds_alternative<std::uint64_t>(value);
    is_negative = is_negative || to_number(value) < 0;
  }
  is_real = is_real || (is_large && is_negative);
  field.format = is_real ? "g" : (is_large ? "L" : "l");
  std::vector<char>& data = field.buffers.emplace_back();
  data.reserve(8 * column.values.size());
  for (const Value& value : column.values) {
    const auto* integer = std::get_if<std::int64_t>(&value);
    const auto* large = std::get_if<std::uint64_t>(&value);
    if (is_real) {
      append_bytes(data, to_number(value));
    } else {
      append_bytes(data, large ? *large : static_cast<std::uint64_t>(integer ? *integer : 0));
    }
  }
}

Field field_of(const TableColumn& column) {
  const std::vector<Value>& values = column.values;
  Field field{.length = std::ssize(values),
              .nulls = std::ssize(values) - std::ranges::count_if(values, has_value)};
  field.buffers.push_back(field.nulls > 0 ? bitmap(values, has_value) : std::vector<char>{});
  if (column.type == Type::kText) {
    add_text(values, field);
  } else if (column.type == Type::kBoolean) {
    field.format = "b";
    field.buffers.push_back(
        bitmap(values, [](const Value& value) { return to_number(value) == 1; }));
  } else {
    add_numbers(column, field);
  }
  if (!column.offsets.empty()) {
    field.name = "item";
    Field list{.format = "+L", .length = std::ssize(column.offsets) - 1, .buffers = {{}, {}}};
    for (const std::int64_t offset : column.offsets) append_bytes(list.buffers[1], offset);
    list.children.push_back(std::move(field));
    field = std::move(list);
  }
  field.name = column.name;
  if (column.unit.empty()) return field;
  append_bytes(field.metadata, std::int32_t{1});
  for (const std::string_view part : {std::string_view("unit"), std::string_view(column.unit)}) {
    append_bytes(field.metadata, static_cast<std::int32_t>(part.size()));
    field.metadata += part;
  }
  return field;
}

void export_field(Field source, ArrowSchema& schema, ArrowArray& array) {
  const auto field = std::make_shared<Field>(std::move(source));
  auto type = std::make_unique<Exported<ArrowSchema>>(field->children.size());
  auto data = std::make_unique<Exported<ArrowArray>>(field->children.size());
  type->data = data->data = field;
  for (std::size_t i = 0; i < field->children.size(); ++i) {
    export_field(std::move(field->children[i]), type->children[i], data->children[i]);
  }
  for (std::size_t i = 0; i < field->buffers.size(); ++i) {
    // Only the validity may be a null pointer.
    std::vector<char>& buffer = field->buffers[i];
    if (buffer.empty() && i > 0) buffer.resize(8);
    data->buffers[i] = buffer.empty() ? nullptr : buffer.data();
  }
  schema = {.format = field->format.c_str(),
            .name = field->name.c_str(),
            .metadata = field->metadata.empty() ? nullptr : field->metadata.data(),
            .flags = ARROW_FLAG_NULLABLE,
            .n_children = std::ssize(field->children),
            .children = type->child_pointers.data(),
            .release = Exported<ArrowSchema>::release};
  array = {.length = field->length,
           .null_count = field->nulls,
           .n_buffers = std::ssize(field->buffers),
           .n_children = std::ssize(field->children),
           .buffers = data->buffers.data(),
           .children = data->child_pointers.data(),
           .release = Exported<ArrowArray>::release};
  schema.private_data = type.release();
  array.private_data = data.release();
}

}  // namespace

void Table::export_to(ArrowSchema& schema, ArrowArray& array) const {
  Field batch{.format = "+s", .length = static_cast<std::int64_t>(rows)};
  batch.buffers.emplace_back();
  for (const TableColumn& column : columns) batch.children.push_back(field_of(column));
  export_field(std::move(batch), schema, array);
}

}  // namespace harrow::profile
