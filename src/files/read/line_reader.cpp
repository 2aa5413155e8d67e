// A text file as a column of lines.
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>

#include "files/io/errors.hpp"
#include "files/io/notices.hpp"
#include "files/read/lines.hpp"
#include "files/read/table_reader.hpp"
#include "files/values/text_column.hpp"

namespace harrow::files {
namespace {

/// A file is read in pieces that are still in the core's own cache when they are cut into lines.
constexpr std::size_t kPieceBytes = 64 << 10;
/// With its padding, this fills a block of the pool.
constexpr std::size_t kLineBatchBytes = InputFile::kBatchBytes - kPadding;

class LineReader final : public TableReader {
 public:
  LineReader(InputFile& file, const ReadOptions& options, FileHead& head)
      : file_(file),
        lines_(file, options.binary),
        checks_encoding_(!options.binary),
        refuses_other_bytes_(options.refuses_other_bytes && !options.binary),
        notes_endings_(options.source_use != SourceUse::kNone),
        schema_(arrow::schema(
            {arrow::field("line", options.binary ? arrow::binary() : arrow::utf8())})) {
    head.has_bare_lines = true;
    // Lines that are written back and matched all the same are rows like any other.
    if (notes_endings_ && options.wants_every_string && head.format == Format::kText) return;
    lines_.skip(options.skip_rows, notes_endings_ ? &head : nullptr);
  }

  std::shared_ptr<arrow::Schema> schema() const override { return schema_; }

  std::optional<NumberedRows> next() override {
    const std::int64_t before = lines_.count();
    TextColumn column;
    if (file_.is_regular()) {
      column.reserve(kLineBatchBytes);
      for (std::size_t taken = 0;
           taken + kPieceBytes <= kLineBatchBytes && lines_.load(kPieceBytes);) {
        taken += take_lines(column);
      }
    } else if (lines_.load()) {
      take_lines(column);
    }
    if (column.size() == 0) return {};
    const auto array = std::move(column).finish(schema_->field(0)->type());
    return NumberedRows{arrow::RecordBatch::Make(schema_, lines_.count() - before, {array}),
                        before + 1,
                        {},
                        nullptr,
                        std::exchange(endings_, {})};
  }

 private:
  /// Returns how many of the file's bytes they were.
  std::size_t take_lines(TextColumn& column) {
    const std::int64_t before = lines_.count();
    const std::string_view text = file_.unread();
    const std::size_t first_row = column.size();
    const std::size_t bytes_before = column.bytes();
    const bool is_known_ascii = lines_.move_to(column);
    const std::string_view taken = text.substr(0, text.size() - file_.unread().size());
    if (refuses_other_bytes_) refuse_binary_bytes(taken, file_.name(), before + 1);
    if (checks_encoding_ && !is_known_ascii) check_encoding(taken, before);
    const bool has_only_feeds =
        lines_.ends_only_at_feeds() && taken.ends_with('\n') &&
        taken.size() == column.bytes() - bytes_before + column.size() - first_row;
    if (notes_endings_ && !has_only_feeds) note_endings(taken, column, first_row);
    return taken.size();
  }

  void note_endings(std::string_view text, const TextColumn& column, std::size_t first_row) {
    endings_.resize(first_row, LineEnding::kLf);
    for (std::size_t row = first_row; row < column.size(); ++row) {
      text.remove_prefix(column.length_of(row));
      endings_.push_back(leading_ending(text));
      text.remove_prefix(spelling_of(endings_.back()).size());
    }
  }

  /// A log may hold any bytes, so this is no error. But in another encoding, letters would not
  /// match.
  void check_encoding(std::string_view text, std::int64_t lines_before) {
    if (is_ascii(text)) return;
    checks_encoding_ = false;  // the first piece with other bytes shows the encoding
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
  bool refuses_other_bytes_;
  bool notes_endings_;
  std::vector<LineEnding> endings_;
  std::shared_ptr<arrow::Schema> schema_;
};

}  // namespace

std::unique_ptr<TableReader> read_lines(InputFile& file, const ReadOptions& options,
                                        FileHead& head) {
  return std::make_unique<LineReader>(file, options, head);
}

}  // namespace harrow::files
