#include "files/cells.hpp"

#include <arrow/array.h>
#include <arrow/extension_type.h>
#include <fmt/core.h>

#include <iterator>

#include "files/plain_arrays.hpp"
#include "regex/syntax/utf8.hpp"

namespace harrow::files {
namespace {

using arrow::Type;

template <class Array>
const Array& as(const arrow::Array& array) {
  return static_cast<const Array&>(array);
}

ArrayPointer plain(ArrayPointer array, const std::string& name) {
  if (array->type_id() == Type::EXTENSION) array = as<arrow::ExtensionArray>(*array).storage();
  return without_dictionaries(without_views(array, name), name);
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

Cells::Cells(std::shared_ptr<arrow::Array> array, const std::string& name)
    : array_(plain(std::move(array), name)) {
  const Type::type type = array_->type_id();
  if (type == Type::STRUCT) {
    kind_ = Kind::kStruct;
    for (const auto& field : as<arrow::StructArray>(*array_).fields()) {
      children_.emplace_back(field, name);
    }
  } else if (arrow::is_list_like(type)) {
    kind_ = Kind::kList;
    children_.emplace_back(visit_list(*array_, [](const auto& list) { return list.values(); }),
                           name);
  } else if (type == Type::FIXED_SIZE_BINARY) {
    array_ = cast(array_, arrow::large_binary(), name);
  } else if (!arrow::is_base_binary_like(type)) {
    const bool is_bare = arrow::is_numeric(type) || arrow::is_decimal(type) || type == Type::BOOL;
    kind_ = is_bare ? Kind::kBare : Kind::kQuoted;
    array_ = cast(array_, arrow::large_utf8(), name);
  }
}

bool Cells::is_null(std::int64_t row) const { return array_->IsNull(row); }

std::string_view Cells::plain_text(std::int64_t row) const {
  return arrow::is_large_binary_like(array_->type_id())
             ? as<arrow::LargeBinaryArray>(*array_).GetView(row)
             : as<arrow::BinaryArray>(*array_).GetView(row);
}

std::pair<std::int64_t, std::int64_t> Cells::items(std::int64_t row) const {
  return visit_list(*array_, [row](const auto& list) -> std::pair<std::int64_t, std::int64_t> {
    return {list.value_offset(row), list.value_offset(row) + list.value_length(row)};
  });
}

std::string_view Cells::text(std::int64_t row, std::string& scratch) const {
  if (is_null(row)) return {};
  if (kind_ != Kind::kList && kind_ != Kind::kStruct) return plain_text(row);
  scratch.clear();
  append_json(row, scratch);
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
  } else if (const std::string_view value = plain_text(row);
             kind_ == Kind::kBare && !value.ends_with("nan") && !value.ends_with("inf")) {
    json += value;
  } else {
    append_json_string(value, json);  // JSON has no number for nan and inf
  }
}

void append_json_string(std::string_view text, std::string& json) {
  json += '"';
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size();) {
    const auto [point, length] = regex::decode(text, at);
    const bool is_control = point < 0x20 || (point >= 0x7F && point < 0xA0);
    if (is_control || point == '"' || point == '\\' || point == regex::kInvalidByte) {
      json += text.substr(copied, at - copied);
      copied = at + length;
      constexpr std::u32string_view kShort = U"\"\\\n\r\t";
      if (const std::size_t i = kShort.find(point); i != std::u32string_view::npos) {
        json += {'\\', "\"\\nrt"[i]};
      } else {
        const unsigned code = is_control ? point : 0xDC00 + regex::bytes_of(text)[at];
        fmt::format_to(std::back_inserter(json), "\\u{:04x}", code);
      }
    }
    at += length;
  }
  json += text.substr(copied);
  json += '"';
}

}  // namespace harrow::files
