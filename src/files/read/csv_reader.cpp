// Delimited text as a table of text columns. An empty cell is null, and `""` is an empty string.
#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <fmt/core.h>

#include <algorithm>

#include "files/io/errors.hpp"
#include "files/io/notices.hpp"
#include "files/read/csv_layout.hpp"
#include "files/read/csv_quoting.hpp"
#include "files/read/lines.hpp"
#include "files/read/table_reader.hpp"
#include "files/values/csv_records.hpp"
#include "files/values/text_column.hpp"

namespace harrow::files {
namespace {

constexpr std::string_view kUnclosedQuote =
    "a quote is opened here and never closed: give --quote none if quotes are plain text, or "
    "--escape '\\' if a backslash escapes them";
constexpr std::string_view kStrayQuotes =
    "its quotes may join cells, or be plain text: give --quote '\"' or --quote none";
constexpr std::string_view kEscapedQuotes =
    "a backslash may escape its quotes: give --escape '\\' if so, or --escape none";

class CsvReader final : public TableReader {
 public:
  CsvReader(InputFile& file, ReadOptions options, FileHead& head)
      : file_(file), options_(std::move(options)) {
    Lines skipped(file);
    skipped.skip(options_.skip_rows, keeps_source() ? &head : nullptr);
    if (keeps_source() && refuses_other_bytes()) refuse_binary_bytes(head.text, file.name(), 1);
    line_ += skipped.count();
    take_delimiter_line(head);
    arrow::FieldVector fields;
    const std::vector<std::string> names = take_header(head);
    for (const std::string& name : names)
      fields.push_back(arrow::field(name, options_.binary ? arrow::binary() : arrow::utf8()));
    const std::vector<bool> needed = needed_columns(options_, names);
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (needed[i]) needed_.push_back(i);
      if (!needed[i]) fields[i] = fields[i]->WithType(arrow::null());
    }
    schema_ = arrow::schema(fields);
    const bool is_tab_separated =
        dialect_.delimiter == '\t' ||
        (dialect_.delimiter == kNoDelimiter && head.format == Format::kTsv);
    doubts_quotes_ = is_tab_separated && !options_.is_quote_settled;
    doubts_escapes_ = dialect_.quote == '"' && !options_.is_escape_settled;
  }

  std::shared_ptr<arrow::Schema> schema() const override { return schema_; }

  std::optional<NumberedRows> next() override {
    std::vector<TextColumn> columns(schema_->num_fields());
    NumberedRows rows;
    if (keeps_source()) rows.source.emplace();
    while (!take_rows(columns, rows)) {
      if (file_.at_end()) {
        report_odd_rows();
        return {};
      }
      file_.read_more();
    }
    arrow::ArrayVector arrays(columns.size(),
                              std::make_shared<arrow::NullArray>(std::ssize(rows.numbers)));
    for (const std::size_t i : needed_)
      arrays[i] = std::move(columns[i]).finish(schema_->field(static_cast<int>(i))->type());
    rows.batch = arrow::RecordBatch::Make(schema_, std::ssize(rows.numbers), arrays);
    return rows;
  }

 private:
  bool keeps_source() const { return options_.source_use != SourceUse::kNone; }
  bool leaves_things_out() const { return options_.source_use != SourceUse::kAlone; }
  bool refuses_other_bytes() const { return options_.refuses_other_bytes && !options_.binary; }

  void move_to_head(std::size_t bytes, FileHead& head) {
    const std::string_view text = file_.unread().substr(0, bytes);
    head.text += text;
    line_ += static_cast<std::int64_t>(count_line_breaks(text));
    file_.consume(text.size());
  }

  /// Excel's way to name the delimiter: `sep=;`.
  void take_delimiter_line(FileHead& head) {
    const std::string_view start = file_.peek(7);
    if (start.size() < 6 || !start.starts_with("sep=") || (start[5] != '\n' && start[5] != '\r'))
      return;
    options_.delimiter = options_.delimiter.value_or(start[4]);
    move_to_head(start.ends_with("\r\n") ? 7 : 6, head);
  }

  std::vector<std::string> take_header(FileHead& head) {
    std::optional<CsvLayout> layout;
    while (!(layout = find_csv_layout(file_.unread(), file_.at_end(), options_, file_.name()))) {
      if (file_.at_end()) {
        if (file_.unread().find('"') != std::string_view::npos) fail_here(kUnclosedQuote);
        move_to_head(file_.unread().size(), head);
        return {};
      }
      file_.read_more();
    }
    head.dialect = dialect_ = layout->dialect;
    head.may_be_one_column = layout->may_be_one_column;
    std::string_view text = file_.unread().substr(0, layout->bytes_before_rows);
    check_encoding(text, line_);
    for (; !text.empty(); text.remove_prefix(record_.bytes)) {
      record_.read(text, dialect_, true);
      add_pieces(text.substr(0, record_.bytes), record_.bytes == text.size(), head);
      move_to_head(record_.bytes, head);
    }
    if (layout->titles > 0 && leaves_things_out()) {
      notify(file_.name(),
             fmt::format("skipped {} line(s) of text above the header", layout->titles));
    }
    return layout->names;
  }

  /// A title without quotes is one text, in which a comma may be a comma.
  void add_pieces(std::string_view text, bool is_header, FileHead& head) const {
    if (record_.is_blank()) return;
    const auto extent_of = [&](std::string_view part) {
      const std::size_t start = head.text.size() + (part.data() - text.data());
      return Extent{start, start + part.size()};
    };
    if (!is_header && std::ranges::none_of(record_.cells, &CsvCell::is_quoted)) {
      const char ends[] = {dialect_.delimiter, '\r', '\n'};
      const std::size_t last = text.find_last_not_of(ends, text.size(), std::size(ends));
      return head.pieces.push_back({extent_of(text.substr(0, last + 1)), line_});
    }
    for (const CsvCell& cell : record_.cells)
      head.pieces.push_back({extent_of(cell.text), line_, true, cell.is_quoted});
  }

  /// Returns whether it took any of the file.
  bool take_rows(std::vector<TextColumn>& columns, NumberedRows& rows) {
    const std::string_view text = file_.unread();
    const std::int64_t first_line = line_;
    if (rows.source) rows.source->text.reserve(text.size());
    while (!file_.unread().empty() && rows.numbers.size() * columns.size() < kMostCellsInBatch) {
      const CsvRecord::Outcome outcome = record_.read(file_.unread(), dialect_, file_.at_end());
      if (outcome == CsvRecord::Outcome::kNeedsMoreText) break;
      if (outcome == CsvRecord::Outcome::kUnclosedQuote) fail_here(kUnclosedQuote);
      const std::string_view record = file_.unread().substr(0, record_.bytes);
      // A single column has no other way to spell a null.
      if (columns.size() > 1 && record_.is_blank()) {
        empty_rows_ += record_.cells.size() > 1 ? 1 : 0;
        if (rows.source) rows.source->text += record;
      } else {
        check_quoting(record, columns.size());
        append_record(columns);
        rows.numbers.push_back(line_);
        if (rows.source) rows.source->add_row(record);
      }
      file_.consume(record_.bytes);
      line_ += static_cast<std::int64_t>(record_.lines);
    }
    check_encoding(text.substr(0, text.size() - file_.unread().size()), first_line);
    return line_ > first_line;
  }

  void check_quoting(std::string_view record, std::size_t width) {
    if (doubts_escapes_ && escaped_quotes_.sees_them(record_, record, width))
      fail_here(kEscapedQuotes);
    if (doubts_quotes_ && may_have_stray_quotes(record_, record, width)) fail_here(kStrayQuotes);
  }

  void append_record(std::vector<TextColumn>& columns) {
    std::vector<CsvCell>& cells = record_.cells;
    if (cells.size() < columns.size() && short_rows_++ == 0) first_short_line_ = line_;
    if (cells.size() > columns.size() && !std::all_of(cells.begin() + columns.size(), cells.end(),
                                                      std::mem_fn(&CsvCell::is_blank))) {
      fail_here(
          fmt::format("it has {} cells, but the header has {}: quote the cells that hold '{}', "
                      "or give --delimiter or --skip-rows",
                      cells.size(), columns.size(), dialect_.delimiter));
    }
    cells.resize(columns.size());
    for (const std::size_t i : needed_) {
      if (cells[i].text.empty() && !cells[i].is_quoted) {
        columns[i].append_null();
      } else {
        cells[i].for_each_piece(dialect_,
                                [&](std::string_view piece) { columns[i].append_piece(piece); });
        columns[i].append({});
      }
    }
  }

  void check_encoding(std::string_view text, std::int64_t first_line) const {
    if (refuses_other_bytes()) return refuse_binary_bytes(text, file_.name(), first_line);
    const std::size_t invalid = options_.binary ? std::string_view::npos : first_invalid_byte(text);
    if (invalid == std::string_view::npos) return;
    fail(at_line(file_.name(), first_line + count_line_breaks(text.substr(0, invalid))),
         "this is not UTF-8: give --encoding NAME, such as windows-1252, or --binary");
  }

  void report_odd_rows() {
    if (empty_rows_ > 0 && leaves_things_out()) {
      notify(file_.name(), fmt::format("skipped {} row(s) of nothing but delimiters",
                                       std::exchange(empty_rows_, 0)));
    }
    if (short_rows_ == 0) return;
    notify(file_.name(),
           fmt::format("{} row(s) have fewer cells than the header, and nulls for the rest; the "
                       "first is on line {}",
                       std::exchange(short_rows_, 0), first_short_line_));
  }

  [[noreturn]] void fail_here(std::string_view problem) const {
    fail(at_line(file_.name(), line_), problem);
  }

  InputFile& file_;
  ReadOptions options_;
  CsvDialect dialect_;
  bool doubts_quotes_ = false;
  bool doubts_escapes_ = false;
  EscapedQuoteWatch escaped_quotes_;
  std::shared_ptr<arrow::Schema> schema_;
  std::vector<std::size_t> needed_;  // the other columns are null
  CsvRecord record_;
  std::int64_t line_ = 1;  // of the next record
  std::int64_t empty_rows_ = 0;
  std::int64_t short_rows_ = 0;
  std::int64_t first_short_line_ = 0;
};

}  // namespace

std::unique_ptr<TableReader> read_delimited(InputFile& file, const ReadOptions& options,
                                            FileHead& head) {
  return std::make_unique<CsvReader>(file, options, head);
}

}  // namespace harrow::files
