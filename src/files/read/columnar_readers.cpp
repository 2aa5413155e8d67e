// Parquet files, and Arrow IPC files and streams.
#include <arrow/array/data.h>
#include <arrow/buffer.h>
#include <arrow/io/file.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/file_reader.h>
#include <parquet/schema.h>

#include <algorithm>
#include <numeric>

#include "files/io/errors.hpp"
#include "files/read/identify.hpp"
#include "files/read/int96.hpp"
#include "files/read/range_index.hpp"

namespace harrow::files {
namespace {

constexpr std::int64_t kBatchBytes = 4 << 20;
constexpr std::int64_t kLeastBatchRows = 16;
constexpr std::int64_t kMostBatchRows = 32 << 10;
constexpr std::int64_t kReadAheadBytes = 256 << 10;

std::shared_ptr<arrow::io::RandomAccessFile> open_seekable(InputFile& file) {
  return unwrap(arrow::io::ReadableFile::Open(file.open_for_seeking()), file.name());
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

/// Where only text is to be matched, the leaves that hold it. Otherwise all.
std::vector<int> leaves_to_read(const parquet::SchemaDescriptor& schema,
                                const ReadOptions& options) {
  std::vector<int> all(schema.num_columns());
  std::iota(all.begin(), all.end(), 0);
  std::vector<std::string> paths;
  paths.reserve(all.size());
  for (const int leaf : all) paths.push_back(schema.Column(leaf)->path()->ToDotString());
  const std::vector<bool> needed = needed_columns(options, paths);
  std::vector<int> texts;
  for (const int leaf : all) {
    const parquet::ColumnDescriptor& column = *schema.Column(leaf);
    const bool is_text =
        column.physical_type() == parquet::Type::BYTE_ARRAY && column.max_repetition_level() == 0;
    if (options.columns.empty()) {
      if (is_text && schema.GetColumnRoot(leaf)->is_primitive()) texts.push_back(leaf);
    } else if (needed[leaf]) {
      if (!is_text) return all;
      texts.push_back(leaf);
    }
  }
  return options.passes_columns_on || texts.empty() ? all : texts;
}

class ParquetReader final : public TableReader {
 public:
  ParquetReader(InputFile& file, const ReadOptions& options) : name_(file.name()) {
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
    batching.set_arrow_extensions_enabled(true);
    if (options.passes_columns_on)
      batching.set_coerce_int96_timestamp_unit(unit_for_int96(*builder.raw_reader(), name_));
    file_ = unwrap(builder.properties(batching)->Build(), name_);
    std::vector<int> row_groups(file_->num_row_groups());
    std::iota(row_groups.begin(), row_groups.end(), 0);
    batches_ = unwrap(
        file_->GetRecordBatchReader(
            row_groups, leaves_to_read(*file_->parquet_reader()->metadata()->schema(), options)),
        name_);
  }

  std::shared_ptr<arrow::Schema> schema() const override { return batches_->schema(); }

  /// The file's own sizes are of encoded values, so each batch is sized by the one before.
  std::optional<NumberedRows> next() override {
    auto batch = unwrap(batches_->Next(), name_);
    if (!batch) return {};
    if (batch->num_rows() > 0) {
      const std::int64_t row_bytes = bytes_in(batch->column_data()) / batch->num_rows() + 1;
      const std::int64_t most = std::min(kMostBatchRows, 4 * batch->num_rows());
      file_->set_batch_size(std::max(kLeastBatchRows, std::min(kBatchBytes / row_bytes, most)));
    }
    return NumberedRows{batch, std::exchange(rows_read_, rows_read_ + batch->num_rows()) + 1};
  }

  std::optional<double> share_read() const override {
    const std::int64_t rows = file_->parquet_reader()->metadata()->num_rows();
    return static_cast<double>(rows_read_) / std::max<std::int64_t>(rows, 1);
  }

  std::shared_ptr<const parquet::FileMetaData> parquet_footer() const override {
    return file_->parquet_reader()->metadata();
  }

 private:
  std::string name_;
  std::int64_t rows_read_ = 0;
  std::unique_ptr<parquet::arrow::FileReader> file_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
};

class ArrowStream final : public arrow::io::InputStream {
 public:
  explicit ArrowStream(InputFile& file) : file_(file) {}

  arrow::Result<std::int64_t> Read(std::int64_t size, void* to) override {
    std::span<char> room(static_cast<char*>(to), size);
    while (!room.empty()) {
      const std::size_t count = file_.read(room);
      if (count == 0) break;
      room = room.subspan(count);
    }
    position_ += size - std::ssize(room);
    return size - std::ssize(room);
  }
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(std::int64_t size) override {
    std::shared_ptr<arrow::Buffer> buffer = unwrap(arrow::AllocateBuffer(size), file_.name());
    return arrow::SliceBuffer(buffer, 0, *Read(size, buffer->mutable_data()));
  }
  arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

 private:
  InputFile& file_;
  std::int64_t position_ = 0;
};

/// The file's own batches may be of any size, so they are given out in slices.
class ArrowReader final : public TableReader {
 public:
  ArrowReader(InputFile& file, const ReadOptions& options) : name_(file.name()) {
    if (is_arrow_file(file)) {
      const auto source = open_seekable(file);
      file_ = unwrap(arrow::ipc::RecordBatchFileReader::Open(source), name_);
      const std::vector<bool> needed = needed_columns(options, file_->schema()->field_names());
      arrow::ipc::IpcReadOptions projection;
      for (int i = 0; i < std::ssize(needed); ++i) {
        if (needed[i]) projection.included_fields.push_back(i);
      }
      if (projection.included_fields.size() < needed.size())
        file_ = unwrap(arrow::ipc::RecordBatchFileReader::Open(source, projection), name_);
    } else {
      stream_ =
          unwrap(arrow::ipc::RecordBatchStreamReader::Open(std::make_shared<ArrowStream>(file)),
                 name_ + ": it is not an Arrow file or stream");
    }
  }

  std::shared_ptr<arrow::Schema> schema() const override {
    return file_ ? file_->schema() : stream_->schema();
  }

  std::optional<NumberedRows> next() override {
    while (!rest_ || rest_->num_rows() == 0) {
      rest_ = nullptr;
      rest_ = read_batch();
      if (!rest_) return {};
      // The buffers are used as the file has them, so nothing else has looked at their offsets.
      check(rest_->ValidateFull(), name_);
      const std::int64_t slices = bytes_in(rest_->column_data()) / kBatchBytes + 1;
      slice_rows_ = std::min(kMostBatchRows, rest_->num_rows() / slices + 1);
    }
    const auto slice = rest_->Slice(0, slice_rows_);
    rest_ = rest_->Slice(slice->num_rows());
    return NumberedRows{slice, std::exchange(rows_read_, rows_read_ + slice->num_rows()) + 1};
  }

  std::optional<double> share_read() const override {
    if (!file_) return {};
    return static_cast<double>(batches_read_) / std::max(file_->num_record_batches(), 1);
  }

  /// A stream does not tell.
  std::int64_t count_rows() const { return file_ ? unwrap(file_->CountRows(), name_) : -1; }

 private:
  std::shared_ptr<arrow::RecordBatch> read_batch() {
    if (stream_) return unwrap(stream_->Next(), name_);
    if (batches_read_ == file_->num_record_batches()) return nullptr;
    return unwrap(file_->ReadRecordBatch(batches_read_++), name_);
  }

  std::string name_;
  std::shared_ptr<arrow::ipc::RecordBatchFileReader> file_;
  std::shared_ptr<arrow::ipc::RecordBatchStreamReader> stream_;
  std::shared_ptr<arrow::RecordBatch> rest_;
  std::int64_t slice_rows_ = 0;
  std::int64_t rows_read_ = 0;
  int batches_read_ = 0;
};

}  // namespace

std::unique_ptr<TableReader> read_parquet(InputFile& file, const ReadOptions& options) {
  auto reader = std::make_unique<ParquetReader>(file, options);
  const std::int64_t rows = reader->parquet_footer()->num_rows();
  return with_range_index(std::move(reader), [rows] { return rows; });
}

std::unique_ptr<TableReader> read_arrow(InputFile& file, const ReadOptions& options) {
  auto reader = std::make_unique<ArrowReader>(file, options);
  const ArrowReader& counter = *reader;
  return with_range_index(std::move(reader), [&] { return counter.count_rows(); });
}

}  // namespace harrow::files
