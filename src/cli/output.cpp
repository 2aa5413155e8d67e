#include "cli/output.hpp"

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "files/errors.hpp"

namespace harrow::cli {

using files::Format;

std::optional<Format> settled_format(const std::string& path, std::optional<Format> asked) {
  if (asked) return asked;
  const files::Endings endings(path);
  endings.check_writable();
  return endings.format;
}

Output::Output(const std::string& path, std::optional<Format> asked)
    : format_(settled_format(path, asked)), file_(path) {}

void Output::start(const std::shared_ptr<arrow::Schema>& schema, Format input_format,
                   files::WriteOptions options) {
  const bool keeps_format = !is_columnar(input_format) && !file_.is_terminal();
  options.format = format_.value_or(keeps_format ? input_format : Format::kText);
  options.compression = files::Endings(file_.name()).compression;
  schema_ = schema;
  writer_ = make_writer(file_, schema, options);
}

files::TableWriter::PendingWrite Output::prepare(const files::TableWriter::Batch& batch,
                                                 const files::Highlights& highlights) {
  if (!batch->schema()->Equals(*schema_)) {
    files::fail(file_.name(), "the result of one batch of rows is past the limit of 2 GiB");
  }
  return writer_->prepare(batch, highlights);
}

void Output::finish() {
  writer_->finish();
  file_.close();
}

}  // namespace harrow::cli
