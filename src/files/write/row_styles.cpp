#include "files/write/row_styles.hpp"

#include <arrow/record_batch.h>

#include <algorithm>

#include "base/printable.hpp"
#include "base/utf8.hpp"
#include "files/values/json_strings.hpp"

namespace harrow::files {
namespace {

using Names = std::vector<std::string>;

void append_shown(std::string_view value, bool escapes, std::string& text) {
  if (escapes) {
    text += printable(value);
  } else {
    text += value;
  }
}

void append_highlighted(Page& page, std::size_t column, std::int64_t row, bool escapes) {
  std::string_view rest = page.cell(column, row);
  std::size_t position = 0;
  const auto append_up_to = [&](std::size_t end) {
    std::size_t bytes = 0;
    for (; position < end && bytes < rest.size(); ++position) bytes += decode(rest, bytes).length;
    append_shown(rest.substr(0, bytes), escapes, page.text);
    rest.remove_prefix(bytes);
  };
  if (std::cmp_equal(column, page.highlights.column)) {
    for (const auto& [start, end] : page.highlights.by_row[row]) {
      if (start == end) continue;
      append_up_to(start);
      page.text += "\x1b[1;31m";
      append_up_to(end);
      page.text += "\x1b[m";
    }
  }
  append_shown(rest, escapes, page.text);
}

class LineStyle final : public RowStyle {
 public:
  explicit LineStyle(bool is_terminal) : is_terminal_(is_terminal) {}

  void append_row(Page& page, std::int64_t row) const override {
    append_highlighted(page, 0, row, is_terminal_);
  }

 private:
  bool is_terminal_;
};

class JsonStyle final : public RowStyle {
 public:
  explicit JsonStyle(const Names& names) {
    for (const std::string& name : names) {
      std::string& key = keys_.emplace_back(keys_.empty() ? "{" : ",");
      append_json_string(name, key);
      key += ':';
    }
  }

  void append_row(Page& page, std::int64_t row) const override {
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      page.text += keys_[i];
      page.columns[i].append_json(row, page.text);
    }
    page.text += '}';
  }

 private:
  Names keys_;  // each with the punctuation round it
};

/// The first rows set the widths. A longer cell pushes its row out of line, and is never cut.
class AlignedStyle final : public RowStyle {
 public:
  explicit AlignedStyle(Names names) : names_(std::move(names)) {}

  bool measures_first_rows() const override { return true; }

  void append_header(Page& page) override {
    for (std::size_t i = 0; i < names_.size(); ++i) {
      std::size_t width = width_of(names_[i]);
      for (std::int64_t row = 0; row < std::min(page.rows, kRowsMeasured); ++row) {
        width = std::max(width, width_of(page.cell(i, row)));
      }
      widths_.push_back(std::min(width, kWidestPadding));
    }
    for (std::size_t i = 0; i < names_.size(); ++i) {
      append_cell(page, i, width_of(names_[i]), [&] { append_shown(names_[i], true, page.text); });
    }
    page.text += '\n';
    for (std::size_t i = 0; i < names_.size(); ++i) {
      append_cell(page, i, widths_[i], [&] { page.text.append(widths_[i], '-'); });
    }
    page.text += '\n';
  }

  void append_row(Page& page, std::int64_t row) const override {
    for (std::size_t i = 0; i < names_.size(); ++i) {
      append_cell(page, i, width_of(page.cell(i, row)),
                  [&] { append_highlighted(page, i, row, true); });
    }
  }

 private:
  static constexpr std::int64_t kRowsMeasured = 1000;
  static constexpr std::size_t kWidestPadding = 60;

  static std::size_t width_of(std::string_view value) { return display_width(printable(value)); }

  void append_cell(Page& page, std::size_t column, std::size_t width, auto append_value) const {
    const std::size_t padding = widths_[column] - std::min(widths_[column], width);
    const std::size_t before = page.columns[column].holds_numbers() ? padding : 0;
    page.text.append(before, ' ');
    append_value();
    if (column + 1 < widths_.size()) page.text.append(2 + padding - before, ' ');
  }

  Names names_;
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
class DelimitedStyle final : public RowStyle {
 public:
  DelimitedStyle(Names names, const WriteOptions& options, bool is_terminal)
      : names_(std::move(names)),
        delimiter_(options.format == Format::kCsv ? ',' : '\t'),
        guards_formulas_(options.guard_formulas),
        is_terminal_(is_terminal) {}

  void append_header(Page& page) override {
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (i > 0) page.text += delimiter_;
      append_field(page, names_[i], looks_like_formula(names_[i]));
    }
    page.text += '\n';
  }

  void append_row(Page& page, std::int64_t row) const override {
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (i > 0) page.text += delimiter_;
      // Readers skip blank lines, so a row that is one null is written as an empty string.
      if (page.columns[i].is_null(row) && names_.size() > 1) continue;
      const std::string_view value = page.cell(i, row);
      append_field(page, value, page.columns[i].is_text(row) && looks_like_formula(value));
    }
  }

 private:
  void append_field(Page& page, std::string_view value, bool is_formula) const {
    std::string& text = page.text;
    const bool would_be_blank_line =
        names_.size() == 1 && value.find_first_not_of(" \t") == std::string_view::npos;
    std::uint8_t is_special = value.empty() || would_be_blank_line ? 1 : 0;
    for (const char c : value)
      is_special |= (c == delimiter_) | (c == '"') | (c == '\n') | (c == '\r');
    if (is_special != 0) text += '"';
    if (is_formula && guards_formulas_) text += '\'';
    if (is_formula && !guards_formulas_) ++page.unguarded_formulas;
    if (is_special == 0) return append_shown(value, is_terminal_, text);
    for (std::size_t quote = 0; (quote = value.find('"')) != std::string_view::npos;) {
      append_shown(value.substr(0, quote + 1), is_terminal_, text);
      text += '"';
      value.remove_prefix(quote + 1);
    }
    append_shown(value, is_terminal_, text);
    text += '"';
  }

  Names names_;
  char delimiter_;
  bool guards_formulas_;
  bool is_terminal_;
};

}  // namespace

Page::Page(const arrow::RecordBatch& batch, const Highlights& batch_highlights)
    : rows(batch.num_rows()), highlights(batch_highlights) {
  for (int i = 0; i < batch.num_columns(); ++i)
    columns.emplace_back(batch.column(i), batch.column_name(i));
}

std::unique_ptr<RowStyle> make_row_style(Names names, const WriteOptions& options,
                                         bool is_terminal) {
  if (options.format == Format::kJsonLines) return std::make_unique<JsonStyle>(names);
  const bool is_text = options.format == Format::kText;
  if (is_text && names.size() == 1 && !options.always_header) {
    return std::make_unique<LineStyle>(is_terminal);
  }
  if (options.format == Format::kTable || (is_text && is_terminal)) {
    return std::make_unique<AlignedStyle>(std::move(names));
  }
  return std::make_unique<DelimitedStyle>(std::move(names), options, is_terminal);
}

}  // namespace harrow::files
