#pragma once

#include <arrow/io/type_fwd.h>
#include <arrow/type_fwd.h>

#include <memory>
#include <string>

#include "files/write/table_writer.hpp"

namespace harrow::files {

/// Parquet for a table of text and numbers, with each batch encoded by its own thread. Null for any
/// other table. `name` is the file's, for errors.
std::unique_ptr<TableWriter> make_flat_parquet_writer(
    const std::shared_ptr<arrow::io::OutputStream>& sink, const arrow::Schema& schema,
    const WriteOptions& options, const std::string& name);

}  // namespace harrow::files
