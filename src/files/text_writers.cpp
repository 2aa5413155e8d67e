// Plain lines, aligned tables, CSV, TSV and JSON Lines.
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <fmt/core.h>

#include <algorithm>

#include "files/cells.hpp"
#include "files/errors.hpp"
#include "files/table_writer.hpp"

namespace harrow::files {
namespace {

constexpr std::size_t kFlushBytes = 256 << 10;

class TextWriter : public TableWriter {
 public:
  TextWriter(OutputFile& file, const arrow::Schema& schema)
      : file_(file), is_terminal_(file.is_terminal()), names_(schema.field_names()) {}

  void write(const arrow::RecordBatch& batch) final {
    columns_.clear();
    for (int i = 0; i < batch.num_columns(); ++i) columns_.emplace_back(batch.column(i), names_[i]);
    if (batch.num_rows() > 0) start(batch.num_rows());
    for (std::int64_t row = 0; row < batch.num_rows(); ++row) {
      append_row(row);
      text_ += '\n';
      if (text_.size() >= kFlushBytes) flush();
    }
    flush();
  }

  void finish() override {
    start(0);
    flush();
  }

 protected:
  /// `rows` is the size of the first batch, which is already in `columns()`.
  virtual void append_header(std::int64_t /*rows*/) {}
  virtual void append_row(std::int64_t row) = 0;

  const std::vector<std::string>& names() const { return names_; }
  const std::vector<Cells>& columns() const { return columns_; }
  const OutputFile& file() const { return file_; }
  std::string& text() { return text_; }
  std::string_view cell(std::size_t column, std::int64_t row) {
    return columns_[column].text(row, scratch_);
  }

  /// Data must not be able to steer a terminal.
  void append_shown(std::string_view value) {
    if (is_terminal_) {
      text_ += regex::printable(value);
    } else {
      text_ += value;
    }
  }

 private:
  void start(std::int64_t rows) {
    if (!std::exchange(has_started_, true)) append_header(rows);
  }

  void flush() {
    file_.write(text_);
    text_.clear();
  }

  OutputFile& file_;
  bool is_terminal_;
  std::vector<std::string> names_;
  std::vector<Cells> columns_;
  std::string text_;
  std::string scratch_;
  bool has_started_ = false;
};

class LineWriter final : public TextWriter {
 public:
  using TextWriter::TextWriter;

 private:
  void append_row(std::int64_t row) override { append_shown(cell(0, row)); }
};

class JsonLinesWriter final : public TextWriter {
 public:
  using TextWriter::TextWriter;

 private:
  void append_row(std::int64_t row) override {
    for (std::size_t i = 0; i < names().size(); ++i) {
      text() += i == 0 ? '{' : ',';
      append_json_string(names()[i], text());
      text() += ':';
      columns()[i].append_json(row, text());
    }
    text() += '}';
  }
};

/// The first rows set the widths. A longer cell pushes its row out of line, and is never cut.
class AlignedWriter final : public TextWriter {
 public:
  using TextWriter::TextWriter;

 private:
  static constexpr std::int64_t kRowsMeasured = 1000;
  static constexpr std::size_t kWidestPadding = 60;

  void append_header(std::int64_t rows) override {
    for (std::size_t i = 0; i < names().size(); ++i) {
      std::size_t width = regex::display_width(regex::printable(names()[i]));
      for (std::int64_t row = 0; row < std::min(rows, kRowsMeasured); ++row) {
        width = std::max(width, regex::display_width(regex::printable(cell(i, row))));
      }
      widths_.push_back(std::min(width, kWidestPadding));
    }
    for (std::size_t i = 0; i < names().size(); ++i) append_cell(i, names()[i]);
    text() += '\n';
    for (std::size_t i = 0; i < names().size(); ++i) append_cell(i, std::string(widths_[i], '-'));
    text() += '\n';
  }

  void append_row(std::int64_t row) override {
    for (std::size_t i = 0; i < names().size(); ++i) append_cell(i, cell(i, row));
  }

  void append_cell(std::size_t column, std::string_view value) {
    const std::string shown = regex::printable(value);
    text() += shown;
    if (column + 1 == widths_.size()) return;
    text().append(2 + widths_[column] - std::min(widths_[column], regex::display_width(shown)),
                  ' ');
  }

  std::vector<std::size_t> widths_;
};

bool looks_like_formula(std::string_view value) {
  if (value.empty() || std::string_view("=+-@\t\r").find(value[0]) == std::string_view::npos) {
    return false;
  }
  const bool is_signed = value[0] == '+' || value[0] == '-';
  return !is_signed || value.find_first_not_of("0123456789.", 1) != std::string_view::npos;
}

/// Quotes as RFC 4180 does. An empty string is `""` and a null is nothing.
class DelimitedWriter final : public TextWriter {
 public:
  DelimitedWriter(OutputFile& output, const arrow::Schema& schema, const WriteOptions& options)
      : TextWriter(output, schema),
        delimiter_(options.format == Format::kCsv ? ',' : '\t'),
        guards_formulas_(options.guard_formulas) {}

  void finish() override {
    TextWriter::finish();
    if (unguarded_formulas_ == 0 || !file().name().ends_with(".csv")) return;
    fmt::print(stderr,
               "harrow: warning: a spreadsheet would run {} cell(s) of {} as formulas; "
               "--excel guards them\n",
               unguarded_formulas_, regex::printable(file().name()));
  }

 private:
  void append_header(std::int64_t /*rows*/) override {
    for (std::size_t i = 0; i < names().size(); ++i) {
      if (i > 0) text() += delimiter_;
      append_field(names()[i], looks_like_formula(names()[i]));
    }
    text() += '\n';
  }

  void append_row(std::int64_t row) override {
    for (std::size_t i = 0; i < names().size(); ++i) {
      if (i > 0) text() += delimiter_;
      // Readers skip blank lines, so a row that is one null is written as an empty string.
      if (columns()[i].is_null(row) && names().size() > 1) continue;
      const std::string_view value = cell(i, row);
      append_field(value, columns()[i].holds_text() && looks_like_formula(value));
    }
  }

  void append_field(std::string_view value, bool is_formula) {
    std::uint8_t is_special = value.empty() ? 1 : 0;
    for (const char c : value)
      is_special |= (c == delimiter_) | (c == '"') | (c == '\n') | (c == '\r');
    if (is_special != 0) text() += '"';
    if (is_formula && guards_formulas_) text() += '\'';
    if (is_formula && !guards_formulas_) ++unguarded_formulas_;
    if (is_special == 0) return append_shown(value);
    for (std::size_t quote = 0; (quote = value.find('"')) != std::string_view::npos;) {
      append_shown(value.substr(0, quote + 1));
      text() += '"';
      value.remove_prefix(quote + 1);
    }
    append_shown(value);
    text() += '"';
  }

  char delimiter_;
  bool guards_formulas_;
  std::size_t unguarded_formulas_ = 0;
};

}  // namespace

std::unique_ptr<TableWriter> make_writer(OutputFile& file,
                                         const std::shared_ptr<arrow::Schema>& schema,
                                         const WriteOptions& options) {
  switch (options.format) {
    case Format::kText:
      if (schema->num_fields() == 1 && !options.always_header) {
        return std::make_unique<LineWriter>(file, *schema);
      }
      if (file.is_terminal()) return std::make_unique<AlignedWriter>(file, *schema);
      [[fallthrough]];
    case Format::kCsv:
    case Format::kTsv: return std::make_unique<DelimitedWriter>(file, *schema, options);
    case Format::kTable: return std::make_unique<AlignedWriter>(file, *schema);
    case Format::kJsonLines: return std::make_unique<JsonLinesWriter>(file, *schema);
    case Format::kParquet:
    case Format::kArrow: break;
  }
  if (file.is_terminal()) fail(file.name(), "this format is not for a terminal: give -o FILE");
  return make_columnar_writer(file, schema, options.format);
}

}  // namespace harrow::files
