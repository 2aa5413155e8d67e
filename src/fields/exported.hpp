#pragma once

#include "harrow/regex/column.hpp"

namespace harrow::fields {

/// An array in the Arrow C Data Interface, released with this object unless it was moved on.
struct Exported {
  Exported() = default;
  Exported(const Exported&) = delete;
  Exported& operator=(const Exported&) = delete;
  ~Exported() {
    if (array.release != nullptr) array.release(&array);
    if (schema.release != nullptr) schema.release(&schema);
  }

  Column column() const { return {schema, array}; }

  ArrowSchema schema{};
  ArrowArray array{};
};

}  // namespace harrow::fields
