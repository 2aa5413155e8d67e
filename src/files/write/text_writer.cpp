#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <fmt/core.h>

#include "files/io/codecs.hpp"
#include "files/io/errors.hpp"
#include "files/io/notices.hpp"
#include "files/values/plain_arrays.hpp"
#include "files/write/row_styles.hpp"

namespace harrow::files {
namespace {

class TextWriter final : public TableWriter {
 public:
  TextWriter(OutputFile& file, std::shared_ptr<arrow::Schema> schema, const WriteOptions& options)
      : file_(file),
        schema_(std::move(schema)),
        compression_(options.compression),
        style_(make_row_style(schema_->field_names(), options, file.is_terminal())) {}

  PendingWrite prepare(const Batch& batch, const Highlights& highlights) override {
    if (batch->num_rows() == 0) return [] {};
    if (style_->measures_first_rows()) {
      return [this, batch, highlights] {
        start(*batch);
        write(encode_rows(*batch, highlights));
      };
    }
    return [this, batch, encoded = encode_rows(*batch, highlights)] {
      start(*batch);
      write(encoded);
    };
  }

  void finish() override {
    start(*empty_batch(schema_));
    if (unguarded_formulas_ == 0 || Endings(file_.name()).format != Format::kCsv) return;
    notify(file_.name(),
           fmt::format("a spreadsheet would run {} cell(s) as formulas; --excel guards them",
                       unguarded_formulas_));
  }

 private:
  struct Encoded {
    std::string bytes;
    std::size_t unguarded_formulas;
  };

  Encoded encode(Page& page) const {
    const bool is_plain = compression_ == Compression::kNone;
    return {is_plain ? std::move(page.text) : compressed(page.text, compression_, file_.name()),
            page.unguarded_formulas};
  }

  Encoded encode_rows(const arrow::RecordBatch& batch, const Highlights& highlights) const {
    Page page(batch, highlights);
    for (std::int64_t row = 0; row < page.rows; ++row) {
      style_->append_row(page, row);
      page.text += '\n';
    }
    return encode(page);
  }

  void start(const arrow::RecordBatch& first_rows) {
    if (std::exchange(has_started_, true)) return;
    const Highlights none;
    Page page(first_rows, none);
    style_->append_header(page);
    // A compressed file needs one member even if it holds nothing.
    if (!page.text.empty() || page.rows == 0) write(encode(page));
  }

  void write(const Encoded& encoded) {
    file_.write(encoded.bytes);
    unguarded_formulas_ += encoded.unguarded_formulas;
  }

  OutputFile& file_;
  std::shared_ptr<arrow::Schema> schema_;
  Compression compression_;
  std::unique_ptr<RowStyle> style_;
  bool has_started_ = false;
  std::size_t unguarded_formulas_ = 0;
};

}  // namespace

std::unique_ptr<TableWriter> make_writer(OutputFile& file,
                                         const std::shared_ptr<arrow::Schema>& schema,
                                         const WriteOptions& options) {
  if (!is_columnar(options.format)) return std::make_unique<TextWriter>(file, schema, options);
  if (file.is_terminal()) fail(file.name(), "this format is not for a terminal: give -o FILE");
  if (options.compression != Compression::kNone) {
    fail(file.name(), "other programs cannot read Parquet or Arrow that is compressed as a whole");
  }
  return make_columnar_writer(file, schema, options);
}

}  // namespace harrow::files
