#include "cli/regex/output.hpp"

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "files/io/errors.hpp"
#include "files/read/identify.hpp"

namespace harrow::cli {

using files::Format;

Output::Output(const std::string& path, std::optional<Format> asked)
    : asked_(asked), file_(path), endings_(path) {}

void Output::keep_form_of(const std::string& path, const files::ReadOptions& options) {
  files::InputFile input(path);
  const Format format = files::unwrap_and_identify(input, options);
  if (is_columnar(format)) endings_.format = format;
  if (input.compression() == files::Compression::kBzip2 ||
      input.compression() == files::Compression::kXz)
    files::fail(path, "bzip2 and xz are not written, so it cannot be edited in place");
  if (input.compression() != files::Compression::kNone) endings_.compression = input.compression();
}

std::optional<Format> Output::format() const { return asked_ ? asked_ : endings_.format; }

bool Output::can_write_back(Format format, const std::string& input_path) const {
  if (asked_ || file_.is_terminal()) return false;
  // A name need not tell the truth, as that of a table in a .txt file does not.
  const files::Endings input(input_path);
  const bool is_named_alike =
      endings_.format == input.format && endings_.unwritable == input.unwritable;
  if (!endings_.unwritable.empty()) return is_named_alike && endings_.unwritable == "json";
  return is_named_alike || endings_.format.value_or(format) == format;
}

void Output::start(const std::shared_ptr<arrow::Schema>& schema, Format input_format,
                   files::WriteOptions options) {
  if (!asked_) endings_.check_writable();
  const bool keeps_format = !is_columnar(input_format) && !file_.is_terminal();
  options.format = format().value_or(keeps_format ? input_format : Format::kText);
  options.compression = endings_.compression;
  schema_ = schema;
  writer_ = make_writer(file_, schema, options);
}

void Output::start_writing_back(const files::FileHead& head, files::Selection selection) {
  source_writer_.emplace(file_, head, selection, endings_.compression);
}

files::TableWriter::PendingWrite Output::prepare(const files::SourcedRows& rows,
                                                 const Selected& selected,
                                                 const files::Highlights& highlights) {
  if (source_writer_) return source_writer_->prepare(rows, *selected.batch, selected.kept.get());
  if (!selected.batch->schema()->Equals(*schema_)) {
    files::fail(file_.name(), "the result of one batch of rows is past the limit of 2 GiB");
  }
  return writer_->prepare(files::filter(selected.batch, selected.kept), highlights);
}

void Output::finish() {
  if (source_writer_) {
    source_writer_->finish();
  } else {
    writer_->finish();
  }
  file_.close();
}

}  // namespace harrow::cli
