#pragma once

#include <arrow/io/type_fwd.h>
#include <parquet/type_fwd.h>

#include <memory>
#include <string>

#include "files/write/table_writer.hpp"

namespace harrow::files {

/// A row group is held in memory until it is complete.
inline constexpr std::int64_t kRowGroupBytes = 64 << 20;

std::shared_ptr<parquet::WriterProperties> parquet_properties();

/// The footer of a file without rows: its columns, and Arrow's schema as metadata. Columns that
/// come from `options.input_footer` keep the logical types that Arrow has no type for, such as
/// intervals.
std::shared_ptr<parquet::FileMetaData> empty_footer(const arrow::Schema& schema,
                                                    const WriteOptions& options,
                                                    const std::string& name);

/// Parquet for any table, by Arrow's own writer. `name` is the file's, for errors.
std::unique_ptr<TableWriter> make_library_parquet_writer(
    const std::shared_ptr<arrow::io::OutputStream>& sink,
    const std::shared_ptr<arrow::Schema>& schema, const WriteOptions& options,
    const std::string& name);

}  // namespace harrow::files
