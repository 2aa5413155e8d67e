// Parquet and Arrow IPC files.
#include <arrow/array/array_binary.h>
#include <arrow/io/interfaces.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <arrow/type_traits.h>
#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "base/utf8.hpp"
#include "files/io/errors.hpp"
#include "files/values/plain_arrays.hpp"
#include "files/values/text_column.hpp"
#include "files/write/parquet/flat_writer.hpp"
#include "files/write/parquet/library_writer.hpp"
#include "files/write/table_writer.hpp"

namespace harrow::files {
namespace {

class Sink final : public arrow::io::OutputStream {
 public:
  explicit Sink(OutputFile& file) : file_(file) {}

  /// Drops what follows. Arrow's writers add their footer when destroyed, which would make the rows
  /// before an error pass for a whole file.
  void abandon() { is_abandoned_ = true; }

  using arrow::io::OutputStream::Write;
  arrow::Status Write(const void* data, std::int64_t size) override {
    position_ += size;
    try {
      if (!is_abandoned_) file_.write({static_cast<const char*>(data), static_cast<size_t>(size)});
    } catch (const Error&) {
      return arrow::Status::IOError(std::generic_category().message(errno));
    }
    return arrow::Status::OK();
  }
  arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

 private:
  OutputFile& file_;
  std::int64_t position_ = 0;
  bool is_abandoned_ = false;
};

/// An IPC file can have only one dictionary for a column, and each batch may bring its own. Views
/// are copied, since the buffers that they point into are written whole, with other rows' text.
std::shared_ptr<arrow::RecordBatch> for_ipc(const arrow::RecordBatch& batch) {
  arrow::FieldVector fields = batch.schema()->fields();
  arrow::ArrayVector columns = batch.columns();
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::string name = fields[i]->name();
    columns[i] = without_dictionaries(columns[i], name);
    columns[i] = cast(without_views(columns[i], name), columns[i]->type(), name);
    fields[i] = fields[i]->WithType(columns[i]->type());
  }
  return arrow::RecordBatch::Make(arrow::schema(fields, batch.schema()->metadata()),
                                  batch.num_rows(), columns);
}

/// Other programs refuse a file whose strings are not UTF-8.
bool is_valid(const arrow::Array& column) {
  if (column.type_id() != arrow::Type::STRING) return column.ValidateFull().ok();
  // Arrow checks value by value, which is several times slower.
  const auto& strings = static_cast<const arrow::StringArray&>(column);
  const std::int32_t first = strings.value_offset(0);
  const std::string_view all(reinterpret_cast<const char*>(strings.raw_data()) + first,
                             strings.total_values_length());
  if (is_ascii(all)) return true;
  const auto cuts_character = [&](std::int32_t offset) {
    return std::cmp_less(offset - first, all.size()) && is_continuation(all[offset - first]);
  };
  return (first_invalid_byte(all) == std::string_view::npos &&
          std::none_of(strings.raw_value_offsets(), strings.raw_value_offsets() + strings.length(),
                       cuts_character)) ||
         column.ValidateFull().ok();
}

class ColumnarWriter final : public TableWriter {
 public:
  ColumnarWriter(OutputFile& file, const std::shared_ptr<arrow::Schema>& schema,
                 const WriteOptions& options)
      : name_(file.name()), sink_(std::make_shared<Sink>(file)) {
    if (options.format == Format::kArrow) {
      ipc_ =
          unwrap(arrow::ipc::MakeFileWriter(sink_, for_ipc(*empty_batch(schema))->schema()), name_);
      return;
    }
    parquet_ = make_flat_parquet_writer(sink_, *schema, options, name_);
    if (!parquet_) parquet_ = make_library_parquet_writer(sink_, schema, options, name_);
  }
  ~ColumnarWriter() override { sink_->abandon(); }

  PendingWrite prepare(const Batch& batch, const Highlights& /*highlights*/) override {
    if (batch->num_rows() == 0) return [] {};
    for (int i = 0; i < batch->num_columns(); ++i) {
      if (is_valid(*batch->column(i))) continue;
      return [this, batch, i] { refuse(*batch->column(i), batch->column_name(i)); };
    }
    PendingWrite write_rows =
        parquet_ ? parquet_->prepare(batch, {})
                 : [this, rows = for_ipc(*batch)] { check(ipc_->WriteRecordBatch(*rows), name_); };
    return [this, write_rows = std::move(write_rows), count = batch->num_rows()] {
      write_rows();
      rows_written_ += count;
    };
  }

  void finish() override {
    if (parquet_) return parquet_->finish();
    check(ipc_->Close(), name_);
  }

 private:
  [[noreturn]] void refuse(const arrow::Array& column, const std::string& name) const {
    std::string where = "column '" + name + "'";
    if (!arrow::is_nested(column.type_id())) {
      const auto rows = std::views::iota(std::int64_t{1}, column.length() + 1);
      const std::int64_t row = *std::ranges::partition_point(
          rows, [&](std::int64_t count) { return column.Slice(0, count)->ValidateFull().ok(); });
      where = fmt::format("row {} of {}", rows_written_ + row, where);
    }
    fail(name_, where +
                    " is not valid UTF-8: give the input's --encoding, or --binary to keep its "
                    "bytes in binary columns");
  }

  std::string name_;
  std::shared_ptr<Sink> sink_;
  // One of these does the writing.
  std::shared_ptr<arrow::ipc::RecordBatchWriter> ipc_;
  std::unique_ptr<TableWriter> parquet_;
  std::int64_t rows_written_ = 0;
};

}  // namespace

std::unique_ptr<TableWriter> make_columnar_writer(OutputFile& file,
                                                  const std::shared_ptr<arrow::Schema>& schema,
                                                  const WriteOptions& options) {
  return std::make_unique<ColumnarWriter>(file, schema, options);
}

}  // namespace harrow::files
