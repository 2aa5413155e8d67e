#pragma once

#include <arrow/type_fwd.h>

#include <memory>
#include <span>
#include <vector>

#include "files/io/input_paths.hpp"

namespace harrow::files {

/// A column that lies in the names of folders such as `year=2026`, as Hive and Spark write them.
struct PartitionColumn {
  std::shared_ptr<arrow::Field> field;
  std::vector<std::shared_ptr<arrow::Scalar>> value_by_file;
};

/// The keys below a folder that was named, and any other that tells the files apart. A column is
/// `int64` if that changes no value's spelling, and otherwise text.
std::vector<PartitionColumn> find_partition_columns(std::span<const InputPath> paths);

}  // namespace harrow::files
