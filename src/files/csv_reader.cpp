// Delimited text as a table of text columns. An empty cell is null, and `""` is an empty string.
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <fmt/core.h>

#include <algorithm>

#include "files/csv_layout.hpp"
#include "files/csv_records.hpp"
#include "files/errors.hpp"
#include "files/lines.hpp"
#include "files/notices.hpp"
#include "files/table_reader.hpp"
#include "files/text_column.hpp"

namespace harrow::files {
namespace {

constexpr std::string_view kUnclosedQuote = "a quote is opened here and never closed";

class CsvReader final : public TableReader {
 public:
  CsvReader(InputFile& file, ReadOptions options) : file_(file), is_binary_(options.binary) {
    Lines skipped(file);
    skipped.skip(options.skip_rows);
    line_ += skipped.count();
    take_delimiter_line(options);
    arrow::FieldVector fields;
    for (const std::string& name : take_header(options)) {
      fields.push_back(arrow::field(name, is_binary_ ? arrow::binary() : arrow::utf8()));
    }
    schema_ = arrow::schema(fields);
  }

  std::shared_ptr<arrow::Schema> schema() const override { return schema_; }

  std::optional<NumberedRows> next() override {
    std::vector<TextColumn> columns(schema_->num_fields());
    NumberedRows rows;
    for (take_rows(columns, rows); rows.numbers.empty(); take_rows(columns, rows)) {
      if (file_.at_end()) {
        report_odd_rows();
        return {};
      }
      file_.read_more();
    }
    arrow::ArrayVector arrays;
    for (TextColumn& column : columns)
      arrays.push_back(std::move(column).finish(schema_->field(0)->type()));
    rows.batch = arrow::RecordBatch::Make(schema_, std::ssize(rows.numbers), arrays);
    return rows;
  }

 private:
  /// Excel's way to name the delimiter: `sep=;`.
  void take_delimiter_line(ReadOptions& options) {
    const std::string_view start = file_.peek(7);
    if (start.size() < 6 || !start.starts_with("sep=") || (start[5] != '\n' && start[5] != '\r'))
      return;
    options.delimiter = options.delimiter.value_or(start[4]);
    file_.consume(start.ends_with("\r\n") ? 7 : 6);
    ++line_;
  }

  std::vector<std::string> take_header(const ReadOptions& options) {
    std::optional<CsvLayout> layout;
    while (!(layout = find_csv_layout(file_.unread(), file_.at_end(), options, file_.name()))) {
      if (file_.at_end()) {
        if (file_.unread().find('"') != std::string_view::npos) fail_here(kUnclosedQuote);
        file_.consume(file_.unread().size());
        return {};
      }
      file_.read_more();
    }
    const std::string_view head = file_.unread().substr(0, layout->bytes_before_rows);
    check_encoding(head, line_);
    line_ += static_cast<std::int64_t>(count_line_breaks(head));
    file_.consume(head.size());
    delimiter_ = layout->delimiter;
    if (layout->titles > 0) {
      notify(file_.name(),
             fmt::format("skipped {} line(s) of text above the header", layout->titles));
    }
    return layout->names;
  }

  void take_rows(std::vector<TextColumn>& columns, NumberedRows& rows) {
    const std::string_view text = file_.unread();
    const std::int64_t first_line = line_;
    while (!file_.unread().empty() && rows.numbers.size() * columns.size() < kMostCellsInBatch) {
      const CsvRecord::Outcome outcome = record_.read(file_.unread(), delimiter_, file_.at_end());
      if (outcome == CsvRecord::Outcome::kNeedsMoreText) break;
      if (outcome == CsvRecord::Outcome::kUnclosedQuote) fail_here(kUnclosedQuote);
      if (record_.is_blank()) {
        empty_rows_ += record_.cells.size() > 1 ? 1 : 0;
      } else {
        append_record(columns);
        rows.numbers.push_back(line_);
      }
      file_.consume(record_.bytes);
      line_ += static_cast<std::int64_t>(record_.lines);
    }
    check_encoding(text.substr(0, text.size() - file_.unread().size()), first_line);
  }

  void append_record(std::vector<TextColumn>& columns) {
    std::vector<CsvCell>& cells = record_.cells;
    if (cells.size() < columns.size() && short_rows_++ == 0) first_short_line_ = line_;
    if (cells.size() > columns.size() && !std::all_of(cells.begin() + columns.size(), cells.end(),
                                                      std::mem_fn(&CsvCell::is_blank))) {
      fail_here(
          fmt::format("it has {} cells, but the header has {}: quote the cells that hold '{}', "
                      "or give --delimiter or --skip-rows",
                      cells.size(), columns.size(), delimiter_));
    }
    cells.resize(columns.size());
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (cells[i].text.empty() && !cells[i].is_quoted) {
        columns[i].append_null();
      } else {
        cells[i].for_each_piece([&](std::string_view piece) { columns[i].append_piece(piece); });
        columns[i].append({});
      }
    }
  }

  void check_encoding(std::string_view text, std::int64_t first_line) const {
    const std::size_t invalid = is_binary_ ? std::string_view::npos : first_invalid_byte(text);
    if (invalid == std::string_view::npos) return;
    fail(at_line(file_.name(), first_line + count_line_breaks(text.substr(0, invalid))),
         "this is not UTF-8: give --encoding NAME, such as windows-1252, or --binary");
  }

  void report_odd_rows() {
    if (empty_rows_ > 0) {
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
  bool is_binary_;
  char delimiter_ = ',';
  std::shared_ptr<arrow::Schema> schema_;
  CsvRecord record_;
  std::int64_t line_ = 1;  // of the next record
  std::int64_t empty_rows_ = 0;
  std::int64_t short_rows_ = 0;
  std::int64_t first_short_line_ = 0;
};

}  // namespace

std::unique_ptr<TableReader> read_delimited(InputFile& file, const ReadOptions& options) {
  return std::make_unique<CsvReader>(file, options);
}

}  // namespace harrow::files
