// Parquet and Arrow IPC files.
#include <arrow/io/file.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <unistd.h>

#include <algorithm>

#include "files/errors.hpp"
#include "files/table_reader.hpp"

namespace harrow::files {
namespace {

constexpr std::int64_t kBatchBytes = 4 << 20;
constexpr std::int64_t kMostBatchRows = 32 << 10;
constexpr std::int64_t kReadAheadBytes = 256 << 10;

std::shared_ptr<arrow::io::RandomAccessFile> open_seekable(const InputFile& file) {
  return unwrap(arrow::io::ReadableFile::Open(dup(file.descriptor())), file.name());
}

std::int64_t rows_per_batch(const parquet::FileMetaData& metadata) {
  std::int64_t rows = kMostBatchRows;
  for (int i = 0; i < metadata.num_row_groups(); ++i) {
    const auto group = metadata.RowGroup(i);
    if (group->num_rows() <= 0 || group->total_byte_size() <= 0) continue;
    rows = std::min(rows, kBatchBytes / (group->total_byte_size() / group->num_rows() + 1) + 1);
  }
  return rows;
}

class ParquetReader final : public TableReader {
 public:
  explicit ParquetReader(const InputFile& file) : name_(file.name()) {
    // Without these, whole row groups are read at once.
    parquet::ReaderProperties streaming;
    streaming.enable_buffered_stream();
    streaming.set_buffer_size(kReadAheadBytes);
    streaming.set_page_checksum_verification(true);
    parquet::ArrowReaderProperties batching;
    batching.set_pre_buffer(false);

    parquet::arrow::FileReaderBuilder builder;
    check(builder.Open(open_seekable(file), streaming), name_);
    batching.set_batch_size(rows_per_batch(*builder.raw_reader()->metadata()));
    file_ = unwrap(builder.properties(batching)->Build(), name_);
    batches_ = unwrap(file_->GetRecordBatchReader(), name_);
  }

  std::shared_ptr<arrow::Schema> schema() const override { return batches_->schema(); }
  std::shared_ptr<arrow::RecordBatch> next() override { return unwrap(batches_->Next(), name_); }

 private:
  std::string name_;
  std::unique_ptr<parquet::arrow::FileReader> file_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
};

class ArrowReader final : public TableReader {
 public:
  explicit ArrowReader(const InputFile& file)
      : name_(file.name()),
        file_(unwrap(arrow::ipc::RecordBatchFileReader::Open(open_seekable(file)), name_)) {}

  std::shared_ptr<arrow::Schema> schema() const override { return file_->schema(); }

  std::shared_ptr<arrow::RecordBatch> next() override {
    if (index_ == file_->num_record_batches()) return nullptr;
    auto batch = unwrap(file_->ReadRecordBatch(index_++), name_);
    // The buffers are used as the file has them, so nothing else has looked at their offsets.
    check(batch->ValidateFull(), name_);
    return batch;
  }

 private:
  std::string name_;
  std::shared_ptr<arrow::ipc::RecordBatchFileReader> file_;
  int index_ = 0;
};

}  // namespace

std::unique_ptr<TableReader> read_parquet(InputFile& file) {
  return std::make_unique<ParquetReader>(file);
}

std::unique_ptr<TableReader> read_arrow(InputFile& file) {
  return std::make_unique<ArrowReader>(file);
}

}  // namespace harrow::files
