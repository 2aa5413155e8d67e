#pragma once

#include <memory>

#include "harrow/arrow_abi.h"
#include "harrow/profile/value.hpp"

namespace harrow::profile {

struct TableColumn {
  /// `kNumber` is exported as integers if every value is one.
  enum class Type : std::uint8_t { kText, kNumber, kReal, kBoolean };

  std::string name;
  Type type = Type::kNumber;
  std::string unit;
  std::vector<Value> values;
  /// For a column of lists, where each row's values start, and then their end. Otherwise empty.
  std::vector<std::int64_t> offsets;
};

struct Table {
  std::size_t rows = 0;
  std::vector<TableColumn> columns;
  std::vector<std::shared_ptr<TextPool>> pools;

  /// A struct array, which Arrow libraries import as a record batch. A field's unit is in its
  /// metadata. The caller releases both structs, which do not depend on this table.
  void export_to(ArrowSchema& schema, ArrowArray& array) const;
  /// Copies those columns of a valid struct array that are lists of text, int64 or double.
  static Table import_lists(const ArrowSchema& schema, const ArrowArray& array);
};

}  // namespace harrow::profile
