#include "files/write/cells.hpp"

#include <arrow/array.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iterator>

#include "base/utf8.hpp"
#include "files/io/errors.hpp"
#include "files/values/json_strings.hpp"
#include "files/values/plain_arrays.hpp"
#include "files/values/text_column.hpp"

namespace harrow::files {
namespace {

using arrow::Type;

template <class Array>
const Array& as(const arrow::Array& array) {
  return static_cast<const Array&>(array);
}

ArrayPointer plain(const ArrayPointer& array, const std::string& name) {
  return without_dictionaries(without_views(storage_of(array), name), name);
}

/// As `550e8400-e29b-41d4-a716-446655440000`.
ArrayPointer spelt_uuids(const arrow::FixedSizeBinaryArray& uuids) {
  TextColumn texts;
  for (const std::optional<std::string_view> bytes : uuids) {
    if (!bytes) {
      texts.append_null();
      continue;
    }
    const auto part = [&](int start, int size) {
      return fmt::join(std::span(bytes_of(*bytes) + start, size), "");
    };
    texts.append(fmt::format("{:02x}-{:02x}-{:02x}-{:02x}-{:02x}", part(0, 4), part(4, 2),
                             part(6, 2), part(8, 2), part(10, 6)));
  }
  return std::move(texts).finish(arrow::utf8());
}

/// JSON allows DEL and the C1 controls in strings, and line breaks between tokens. One line that is
/// safe on a terminal does not.
void append_json_text(std::string_view text, std::string& json) {
  for (std::size_t at = 0; at < text.size();) {
    const auto [point, length] = decode(text, at);
    if (point >= 0x7F && point < 0xA0) {
      fmt::format_to(std::back_inserter(json), "\\u{:04x}", static_cast<unsigned>(point));
    } else {
      json += point < 0x20 ? " " : text.substr(at, length);
    }
    at += length;
  }
}

/// Null unless it is a timestamp.
const std::string* zone_of(const arrow::DataType& type) {
  if (type.id() != Type::TIMESTAMP) return nullptr;
  return &static_cast<const arrow::TimestampType&>(type).timezone();
}

template <class Visit>
auto visit_list(const arrow::Array& array, Visit visit) {
  switch (array.type_id()) {
    case Type::LARGE_LIST: return visit(as<arrow::LargeListArray>(array));
    case Type::FIXED_SIZE_LIST: return visit(as<arrow::FixedSizeListArray>(array));
    default: return visit(as<arrow::ListArray>(array));
  }
}

}  // namespace

Cells::Cells(const std::shared_ptr<arrow::Array>& array, const std::string& name)
    : array_(plain(array, name)) {
  const Type::type type = array_->type_id();
  if (holds_json(*array->type())) {
    kind_ = Kind::kJson;
  } else if (const std::string* zone = zone_of(*array_->type());
             zone && (zone->empty() || *zone == "UTC")) {
    // Without its zone, Arrow prints it far faster, and needs no database of zones.
    kind_ = Kind::kTimestamp;
    is_utc_ = !zone->empty();
    const auto unit = static_cast<const arrow::TimestampType&>(*array_->type()).unit();
    array_ = cast(unwrap(array_->View(arrow::timestamp(unit)), name), arrow::large_utf8(), name);
  } else if (type == Type::STRUCT) {
    kind_ = Kind::kStruct;
    for (const auto& field : as<arrow::StructArray>(*array_).fields()) {
      children_.emplace_back(field, name);
    }
  } else if (arrow::is_list_like(type)) {
    kind_ = Kind::kList;
    children_.emplace_back(visit_list(*array_, [](const auto& list) { return list.values(); }),
                           name);
  } else if (is_extension(*array->type(), "arrow.uuid")) {
    array_ = spelt_uuids(as<arrow::FixedSizeBinaryArray>(*array_));
  } else if (type == Type::FIXED_SIZE_BINARY) {
    array_ = cast(array_, arrow::large_binary(), name);
  } else if (!arrow::is_base_binary_like(type)) {
    const bool is_number = arrow::is_numeric(type) || arrow::is_decimal(type);
    kind_ = is_number ? Kind::kNumber : type == Type::BOOL ? Kind::kJson : Kind::kQuoted;
    array_ = cast(array_, arrow::large_utf8(), name);
  }
}

bool Cells::is_null(std::int64_t row) const { return array_->IsNull(row); }

std::string_view Cells::plain_text(std::int64_t row) const {
  return arrow::is_large_binary_like(array_->type_id())
             ? as<arrow::LargeBinaryArray>(*array_).GetView(row)
             : as<arrow::BinaryArray>(*array_).GetView(row);
}

bool Cells::is_json_string(std::int64_t row) const {
  return kind_ == Kind::kJson && plain_text(row).starts_with('"');
}

void Cells::append_timestamp(std::int64_t row, std::string& text) const {
  const std::string_view value = plain_text(row);
  const std::size_t before_zeros = value.find_last_not_of('0');
  text += value[before_zeros] == '.' ? value.substr(0, before_zeros) : value;
  if (is_utc_) text += 'Z';
}

std::pair<std::int64_t, std::int64_t> Cells::items(std::int64_t row) const {
  return visit_list(*array_, [row](const auto& list) -> std::pair<std::int64_t, std::int64_t> {
    return {list.value_offset(row), list.value_offset(row) + list.value_length(row)};
  });
}

std::string_view Cells::text(std::int64_t row, std::string& scratch) const {
  if (is_null(row)) return {};
  scratch.clear();
  if (kind_ == Kind::kTimestamp) {
    append_timestamp(row, scratch);
  } else if (kind_ == Kind::kList || kind_ == Kind::kStruct) {
    append_json(row, scratch);
  } else if (is_json_string(row)) {
    append_json_value(plain_text(row), scratch);
  } else {
    return plain_text(row);
  }
  return scratch;
}

void Cells::append_json(std::int64_t row, std::string& json) const {
  if (is_null(row)) {
    json += "null";
  } else if (kind_ == Kind::kList) {
    json += '[';
    const auto [first, end] = items(row);
    for (std::int64_t item = first; item < end; ++item) {
      if (item > first) json += ',';
      children_[0].append_json(item, json);
    }
    json += ']';
  } else if (kind_ == Kind::kStruct) {
    json += '{';
    for (int i = 0; i < std::ssize(children_); ++i) {
      if (i > 0) json += ',';
      append_json_string(array_->type()->field(i)->name(), json);
      json += ':';
      children_[i].append_json(row, json);
    }
    json += '}';
  } else if (kind_ == Kind::kTimestamp) {
    json += '"';
    append_timestamp(row, json);
    json += '"';
  } else if (kind_ == Kind::kJson) {
    append_json_text(plain_text(row), json);
  } else if (const std::string_view value = plain_text(row);
             kind_ == Kind::kNumber && !value.ends_with("nan") && !value.ends_with("inf")) {
    json += value;
  } else {
    append_json_string(value, json);  // JSON has no number for nan and inf
  }
}

}  // namespace harrow::files
