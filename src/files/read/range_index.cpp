#include "files/read/range_index.hpp"

#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>

#include "files/values/table_metadata.hpp"

namespace harrow::files {
namespace {

class IndexedReader final : public TableReader {
 public:
  IndexedReader(std::unique_ptr<TableReader> reader, RangeIndex index)
      : reader_(std::move(reader)), index_(std::move(index)) {}

  std::shared_ptr<arrow::Schema> schema() const override { return index_.schema; }
  std::optional<double> share_read() const override { return reader_->share_read(); }
  std::shared_ptr<const parquet::FileMetaData> parquet_footer() const override {
    return reader_->parquet_footer();
  }

  std::optional<NumberedRows> next() override {
    std::optional<NumberedRows> rows = reader_->next();
    if (!rows) return {};
    const std::int64_t count = rows->batch->num_rows();
    std::vector<std::int64_t> values(count);
    for (std::int64_t row = 0; row < count; ++row)
      values[row] = index_.start + (rows->number(row) - 1) * index_.step;
    arrow::ArrayVector columns = rows->batch->columns();
    columns.push_back(
        std::make_shared<arrow::Int64Array>(count, arrow::Buffer::FromVector(std::move(values))));
    rows->batch = arrow::RecordBatch::Make(index_.schema, count, columns);
    return rows;
  }

 private:
  std::unique_ptr<TableReader> reader_;
  RangeIndex index_;
};

}  // namespace

std::unique_ptr<TableReader> with_range_index(std::unique_ptr<TableReader> reader,
                                              const std::function<std::int64_t()>& count_rows) {
  std::optional<RangeIndex> index = named_range_index(*reader->schema());
  // Like pandas, ignore a range that another program has left behind on other rows.
  if (!index || index->length != count_rows()) return reader;
  return std::make_unique<IndexedReader>(std::move(reader), std::move(*index));
}

}  // namespace harrow::files
