// pandas stores an index of evenly spaced integers as metadata alone. One with a name is a column
// to its user, and rows that are dropped or joined would lose their values of it.
#pragma once

#include <functional>

#include "files/read/table_reader.hpp"

namespace harrow::files {

/// The same table, with such an index as its last column. `count_rows` is called only if it has
/// one.
std::unique_ptr<TableReader> with_range_index(std::unique_ptr<TableReader> reader,
                                              const std::function<std::int64_t()>& count_rows);

}  // namespace harrow::files
