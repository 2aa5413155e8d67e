// A text file as a column of lines.
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>

#include "files/errors.hpp"
#include "files/lines.hpp"
#include "files/notices.hpp"
#include "files/table_reader.hpp"
#include "files/text_column.hpp"

namespace harrow::files {
namespace {

class LineReader final : public TableReader {
 public:
  LineReader(InputFile& file, const ReadOptions& options)
      : file_(file),
        lines_(file, options.binary),
        checks_encoding_(!options.binary),
        schema_(arrow::schema(
            {arrow::field("line", options.binary ? arrow::binary() : arrow::utf8())})) {
    lines_.skip(options.skip_rows);
  }

  std::shared_ptr<arrow::Schema> schema() const override { return schema_; }

  std::optional<NumberedRows> next() override {
    if (!lines_.load()) return {};
    const std::int64_t before = lines_.count();
    const std::string_view text = file_.unread();
    TextColumn column;
    column.reserve(text.size());
    while (const auto line = lines_.next()) column.append(*line);
    if (checks_encoding_)
      check_encoding(text.substr(0, text.size() - file_.unread().size()), before);
    const auto array = std::move(column).finish(schema_->field(0)->type());
    return NumberedRows{arrow::RecordBatch::Make(schema_, lines_.count() - before, {array}),
                        before + 1};
  }

 private:
  /// A log may hold any bytes, so this is no error. But in another encoding, letters would not
  /// match.
  void check_encoding(std::string_view text, std::int64_t lines_before) {
    if (is_ascii(text)) return;
    checks_encoding_ = false;  // the first batch with other bytes shows the encoding
    const std::size_t invalid = first_invalid_byte(text);
    if (invalid == std::string_view::npos) return;
    notify(
        at_line(file_.name(), lines_before + 1 + std::ranges::count(text.substr(0, invalid), '\n')),
        "this is not UTF-8, and such bytes are kept as they are: give --encoding NAME to decode "
        "them, or --binary");
  }

  InputFile& file_;
  Lines lines_;
  bool checks_encoding_;
  std::shared_ptr<arrow::Schema> schema_;
};

}  // namespace

std::unique_ptr<TableReader> read_lines(InputFile& file, const ReadOptions& options) {
  return std::make_unique<LineReader>(file, options);
}

}  // namespace harrow::files
