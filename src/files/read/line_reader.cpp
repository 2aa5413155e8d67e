// A text file as a column of lines.
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>

#include "files/io/errors.hpp"
#include "files/io/notices.hpp"
#include "files/read/lines.hpp"
#include "files/read/table_reader.hpp"
#include "files/values/text_column.hpp"
#include "harrow/regex/prefilter.hpp"

namespace harrow::files {
namespace {

/// A file is read in pieces that are still in the core's own cache when they are cut into lines.
constexpr std::size_t kPieceBytes = 64 << 10;
/// With its padding, this fills a block of the pool.
constexpr std::size_t kLineBatchBytes = InputFile::kBatchBytes - kPadding;

constexpr std::size_t kMostSiftedBytes = 16 << 20;
/// Where hits are closer, cutting all the lines is faster.
constexpr std::size_t kBytesPerHit = 400;
constexpr std::size_t kFreeHits = 16;
constexpr std::size_t kBatchesToCutAfterMany = 8;

std::size_t line_start(std::string_view text, std::size_t within) {
  return text.substr(0, within).rfind('\n') + 1;
}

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
    if (options.sought) prefilter_ = std::make_unique<Prefilter>(*options.sought);
    // Lines that are written back and matched all the same are rows like any other.
    if (notes_endings_ && options.wants_every_string && head.format == Format::kText) return;
    lines_.skip(options.skip_rows, notes_endings_ ? &head : nullptr);
  }

  std::shared_ptr<arrow::Schema> schema() const override { return schema_; }

  std::optional<NumberedRows> next() override {
    TextColumn column;
    NumberedRows rows{.first_number = lines_.count() + 1};
    if (batches_to_cut_ > 0) --batches_to_cut_;
    const bool sifts = prefilter_ && batches_to_cut_ == 0;
    if (!lines_.load(file_.is_regular() ? kPieceBytes : InputFile::kBatchBytes)) return {};
    if (file_.is_regular() && !sifts) column.reserve(kLineBatchBytes);
    std::size_t taken = 0;
    do {
      taken += sifts ? sift_lines(column, rows.numbers) : take_lines(column);
    } while (file_.is_regular() &&
             (sifts ? column.bytes() : taken) + kPieceBytes <= kLineBatchBytes &&
             taken < kMostSiftedBytes && lines_.load(kPieceBytes));
    const auto array = std::move(column).finish(schema_->field(0)->type());
    rows.batch = arrow::RecordBatch::Make(schema_, array->length(), {array});
    rows.endings = std::exchange(endings_, {});
    return rows;
  }

 private:
  /// As `take_lines`, but it searches first, and takes only the lines that may have a match.
  std::size_t sift_lines(TextColumn& column, std::vector<std::int64_t>& numbers) {
    const std::string_view text = file_.unread().substr(0, file_.unread().rfind('\n') + 1);
    if (text.empty() || batches_to_cut_ > 0 || !lines_.ends_only_at_feeds() ||
        !prefilter_->find(text, hits_) || hits_.size() > text.size() / kBytesPerHit + kFreeHits) {
      if (!text.empty()) batches_to_cut_ = kBatchesToCutAfterMany;
      std::int64_t number = lines_.count();
      const std::size_t taken = take_lines(column);
      while (number < lines_.count()) numbers.push_back(++number);
      return taken;
    }
    const std::int64_t lines_before = lines_.count();
    bool is_known_ascii = true;
    std::size_t done = 0;
    for (const std::uint32_t hit : hits_) {
      if (hit < done) continue;
      const std::size_t start = line_start(text, hit);
      is_known_ascii &= lines_.pass_over(start - done);
      const std::string_view line = lines_.next().value_or("");
      is_known_ascii &= is_ascii(line);
      if (notes_endings_ && lines_.whole_line().size() != line.size() + 1) {
        endings_.resize(column.size(), LineEnding::kLf);
        endings_.push_back(LineEnding::kCrLf);
      }
      column.append(line);
      numbers.push_back(lines_.count());
      done = start + lines_.whole_line().size();
    }
    is_known_ascii &= lines_.pass_over(text.size() - done);
    if (checks_encoding_ && !is_known_ascii) check_encoding(text, lines_before);
    return text.size();
  }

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
  std::unique_ptr<Prefilter> prefilter_;
  std::vector<std::uint32_t> hits_;
  std::size_t batches_to_cut_ = 0;
};

}  // namespace

std::unique_ptr<TableReader> read_lines(InputFile& file, const ReadOptions& options,
                                        FileHead& head) {
  return std::make_unique<LineReader>(file, options, head);
}

}  // namespace harrow::files
