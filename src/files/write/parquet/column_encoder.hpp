#pragma once

#include <arrow/io/type_fwd.h>
#include <arrow/type_fwd.h>
#include <parquet/type_fwd.h>

#include <functional>
#include <memory>
#include <string>

namespace parquet {
class ColumnChunkMetaDataBuilder;
class ColumnDescriptor;
}  // namespace parquet

namespace harrow::files {

/// Makes a Snappy page of each batch of one flat column, and holds them until the row group ends.
class ColumnEncoder {
 public:
  ColumnEncoder() = default;
  ColumnEncoder(const ColumnEncoder&) = delete;
  ColumnEncoder& operator=(const ColumnEncoder&) = delete;
  virtual ~ColumnEncoder() = default;

  /// Any number of threads may call this at once. What it returns adds the page, and is to be
  /// called in the order of the rows, one at a time.
  virtual std::function<void()> prepare(const std::shared_ptr<arrow::Array>& rows) = 0;
  /// Writes the pages that were added since the last call. Returns their size before compression.
  virtual std::int64_t write_chunk(const std::shared_ptr<arrow::io::OutputStream>& sink,
                                   parquet::ColumnChunkMetaDataBuilder& metadata) = 0;
};

/// Null unless the type is text or a number that Parquet stores as it is. The column must outlive
/// the encoder. `name` is the file's, for errors.
std::unique_ptr<ColumnEncoder> make_column_encoder(const arrow::DataType& type,
                                                   const parquet::ColumnDescriptor& column,
                                                   const std::string& name);

}  // namespace harrow::files
