#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harrow/regex/array.hpp"
#include "harrow/regex/column.hpp"

namespace harrow::test {

struct Rows {
  explicit Rows(const std::vector<std::string>& rows) {
    for (const std::string& row : rows) {
      offsets.push_back(static_cast<std::int32_t>(bytes.append(row).size()));
    }
  }
  Column column() const { return {offsets, bytes}; }

  std::vector<std::int32_t> offsets{0};
  std::string bytes;
};

inline std::string show(const Array& array, std::size_t first, std::size_t end);

inline std::string show(const Array& array, std::size_t row) {
  if (array.is_null(row)) return "null";
  switch (array.kind()) {
    case ArrayKind::kBoolean: return array.boolean(row) ? "true" : "false";
    case ArrayKind::kInteger: return std::to_string(array.integer(row));
    case ArrayKind::kText: return std::string("'").append(array.text(row)) + "'";
    case ArrayKind::kList:
      return show(array.child(0), array.items(row).first, array.items(row).second);
    case ArrayKind::kValues: return "value";
    case ArrayKind::kStruct: break;
  }
  std::string text = "{";
  for (std::size_t i = 0; i < array.child_count(); ++i) {
    text.append(i > 0 ? " " : "").append(array.child(i).name()).append(":");
    text += show(array.child(i), row);
  }
  return text + "}";
}

inline std::string show(const Array& array, std::size_t first, std::size_t end) {
  std::string text = "[";
  for (std::size_t row = first; row < end; ++row) {
    text.append(row > first ? " " : "").append(show(array, row));
  }
  return text + "]";
}

inline std::string show(const Array& array) { return show(array, 0, array.size()); }

}  // namespace harrow::test
