// Parquet and Arrow IPC files.
#include <arrow/array/data.h>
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
constexpr std::int64_t kLeastBatchRows = 16;
constexpr std::int64_t kMostBatchRows = 32 << 10;
constexpr std::int64_t kReadAheadBytes = 256 << 10;

std::shared_ptr<arrow::io::RandomAccessFile> open_seekable(const InputFile& file) {
  return unwrap(arrow::io::ReadableFile::Open(dup(file.descriptor())), file.name());
}

/// A dictionary is left out: it does not shrink with the batch.
std::int64_t bytes_in(const arrow::ArrayDataVector& arrays) {
  std::int64_t bytes = 0;
  for (const auto& array : arrays) {
    for (const auto& buffer : array->buffers) bytes += buffer ? buffer->size() : 0;
    bytes += bytes_in(array->child_data);
  }
  return bytes;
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
    batching.set_batch_size(kLeastBatchRows);
    file_ = unwrap(builder.properties(batching)->Build(), name_);
    batches_ = unwrap(file_->GetRecordBatchReader(), name_);
  }

  std::shared_ptr<arrow::Schema> schema() const override { return batches_->schema(); }

  /// The file's own sizes are of encoded values, so each batch is sized by the one before.
  std::shared_ptr<arrow::RecordBatch> next() override {
    auto batch = unwrap(batches_->Next(), name_);
    if (batch && batch->num_rows() > 0) {
      const std::int64_t row_bytes = bytes_in(batch->column_data()) / batch->num_rows() + 1;
      const std::int64_t most = std::min(kMostBatchRows, 4 * batch->num_rows());
      file_->set_batch_size(std::max(kLeastBatchRows, std::min(kBatchBytes / row_bytes, most)));
    }
    return batch;
  }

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
