// Arrow's own writer encodes one batch at a time, and takes longer than all the rest of a run. Here
// only the pages' contents are Harrow's: the schema, the pages' headers, the statistics' form and
// the footer are still the library's.
#include "files/write/parquet/flat_writer.hpp"

#include <arrow/array/array_binary.h>
#include <arrow/io/buffered.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <parquet/file_writer.h>
#include <parquet/metadata.h>

#include "files/io/errors.hpp"
#include "files/write/parquet/column_encoder.hpp"
#include "files/write/parquet/library_writer.hpp"

namespace harrow::files {
namespace {

/// A wider table's batches have too few rows to be pages.
constexpr int kMostColumns = 64;
/// Batches below both of these, as from a filter or a slow pipe, are joined first.
constexpr std::int64_t kLeastPageRows = 2048;
constexpr std::int64_t kLeastBatchBytes = 512 << 10;
constexpr std::int64_t kWriteBytes = 512 << 10;

using Encoders = std::vector<std::unique_ptr<ColumnEncoder>>;

std::int64_t bytes_in(const arrow::RecordBatch& batch) {
  std::int64_t bytes = 0;
  for (const auto& column : batch.columns()) {
    const auto* text = dynamic_cast<const arrow::BinaryArray*>(column.get());
    bytes += text ? text->total_values_length() + 4 * text->length()
                  : column->type()->byte_width() * column->length();
  }
  return bytes;
}

bool is_small(const arrow::RecordBatch& batch) {
  return batch.num_rows() < kLeastPageRows && bytes_in(batch) < kLeastBatchBytes;
}

class FlatWriter final : public TableWriter {
 public:
  FlatWriter(const std::shared_ptr<arrow::io::OutputStream>& sink,
             std::shared_ptr<parquet::FileMetaData> empty, Encoders encoders, std::string name)
      : name_(std::move(name)),
        sink_(unwrap(arrow::io::BufferedOutputStream::Create(kWriteBytes,
                                                             arrow::default_memory_pool(), sink),
                     name_)),
        empty_(std::move(empty)),
        footer_(parquet::FileMetaDataBuilder::Make(empty_->schema(), parquet_properties())),
        encoders_(std::move(encoders)) {
    check(sink->Write(parquet::kParquetMagic, sizeof parquet::kParquetMagic), name_);
  }

  PendingWrite prepare(const Batch& batch, const Highlights& /*highlights*/) override {
    if (is_small(*batch)) return [this, batch] { hold(batch); };
    return [this, add_pages = encode(*batch)] {
      add_held();
      add_pages();
    };
  }

  void finish() override {
    add_held();
    if (group_rows_ > 0) write_row_group();
    name_failures([&] {
      parquet::WriteFileMetaData(*footer_->Finish(empty_->key_value_metadata()), sink_.get());
    });
    check(sink_->Flush(), name_);
  }

 private:
  PendingWrite encode(const arrow::RecordBatch& batch) {
    std::vector<std::function<void()>> pages;
    pages.reserve(encoders_.size());
    for (int i = 0; i < batch.num_columns(); ++i) {
      pages.push_back(encoders_[i]->prepare(batch.column(i)));
    }
    return [this, pages = std::move(pages), rows = batch.num_rows(), bytes = bytes_in(batch)] {
      for (const auto& add_page : pages) add_page();
      group_rows_ += rows;
      group_bytes_ += bytes;
      if (group_bytes_ >= kRowGroupBytes || group_rows_ >= parquet::DEFAULT_MAX_ROW_GROUP_LENGTH) {
        write_row_group();
      }
    };
  }

  void hold(const Batch& batch) {
    held_ = held_ ? unwrap(arrow::ConcatenateRecordBatches({held_, batch}), name_) : batch;
    if (!is_small(*held_)) add_held();
  }

  void add_held() {
    if (held_) encode (*std::exchange(held_, nullptr))();
  }

  void write_row_group() {
    name_failures([&] {
      parquet::RowGroupMetaDataBuilder& group = *footer_->AppendRowGroup();
      group.set_num_rows(group_rows_);
      std::int64_t bytes = 0;
      for (const auto& encoder : encoders_) {
        bytes += encoder->write_chunk(sink_, *group.NextColumnChunk());
      }
      group.Finish(bytes);
    });
    group_rows_ = 0;
    group_bytes_ = 0;
  }

  void name_failures(const std::function<void()>& write) const {
    try {
      write();
    } catch (const parquet::ParquetStatusException& error) {
      check(error.status(), name_);
    } catch (const parquet::ParquetException& error) {
      fail(name_, error.what());
    }
  }

  std::string name_;
  std::shared_ptr<arrow::io::BufferedOutputStream> sink_;
  std::shared_ptr<parquet::FileMetaData> empty_;  // owns the columns' descriptions
  std::unique_ptr<parquet::FileMetaDataBuilder> footer_;
  Encoders encoders_;
  Batch held_;
  std::int64_t group_rows_ = 0;
  std::int64_t group_bytes_ = 0;
};

}  // namespace

std::unique_ptr<TableWriter> make_flat_parquet_writer(
    const std::shared_ptr<arrow::io::OutputStream>& sink, const arrow::Schema& schema,
    const WriteOptions& options, const std::string& name) {
  if (schema.num_fields() > kMostColumns) return nullptr;
  auto empty = empty_footer(schema, options, name);
  Encoders encoders;
  for (int i = 0; i < schema.num_fields(); ++i) {
    // Up to the first nested field, the fields are the file's columns.
    if (empty->schema()->Column(i)->sort_order() == parquet::SortOrder::UNKNOWN) return nullptr;
    encoders.push_back(
        make_column_encoder(*schema.field(i)->type(), *empty->schema()->Column(i), name));
    if (!encoders.back()) return nullptr;
  }
  return std::make_unique<FlatWriter>(sink, std::move(empty), std::move(encoders), name);
}

}  // namespace harrow::files
