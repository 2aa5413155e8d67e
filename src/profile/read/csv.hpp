#pragma once

#include <algorithm>

#include "files/values/csv_records.hpp"
#include "profile/text.hpp"

namespace harrow::profile {

/// A table that a profiler printed amid its own messages and the profiled program's.
class CsvReader {
 public:
  CsvReader(std::string_view text, std::string file) : text_(text), file_(std::move(file)) {}

  /// Moves past the first line that has this cell, which is given in lower case.
  bool find_header(std::string_view name) {
    for (; at_ < text_.size(); skip_line()) {
      const std::string line = lower_case(text_.substr(at_, line_end() - at_));
      if (!contains(line, name)) continue;
      for (const char delimiter : {',', ';', '\t'}) {
        const std::vector<std::string_view> cells = split(line, delimiter);
        const auto is_name = [&](std::string_view each) {
          each = trim(each);
          const bool is_quoted = each.size() > 1 && each.starts_with('"') && each.ends_with('"');
          return trim(is_quoted ? each.substr(1, each.size() - 2) : each) == name;
        };
        if (cells.size() < 2 || std::ranges::none_of(cells, is_name)) continue;
        delimiter_ = delimiter;
        read_cells();
        for (std::size_t i = 0; i < width_; ++i) header_.emplace_back(cell(i));
        return true;
      }
    }
    return false;
  }

  const std::vector<std::string>& header() const { return header_; }

  std::optional<std::size_t> column(std::string_view name) const {
    for (std::size_t i = 0; i < header_.size(); ++i) {
      if (lower_case(header_[i]) == lower_case(name)) return i;
    }
    return std::nullopt;
  }

  std::size_t required_column(std::string_view name) const {
    const auto found = column(name);
    if (!found) fail_here("the header has no column " + quote(name));
    return *found;
  }

  /// Passes over empty rows, the profiler's `==PROF==` lines, and its indented remarks.
  bool next_row() {
    while (at_ < text_.size()) {
      if (text_.substr(at_).starts_with("==") || is_at_remark()) {
        skip_line();
        continue;
      }
      read_cells();
      for (std::size_t i = 0; i < width_; ++i) {
        if (!cell(i).empty()) return true;
      }
    }
    return false;
  }

  std::size_t width() const { return width_; }
  std::string_view cell(std::size_t i) const { return i < width_ ? trim(cells_[i]) : ""; }

  [[noreturn]] void fail_here(const std::string& problem) const {
    fail(file_, ": line ", row_line_, ": ", problem);
  }

 private:
  static bool ends_line(char c) { return c == '\n' || c == '\r'; }

  bool is_at_remark() const {
    const std::size_t first = text_.find_first_not_of(' ', at_);
    return first > at_ + 1 && first < text_.size() && text_[first] >= 'A' && text_[first] <= 'Z';
  }

  std::size_t line_end() const {
    return std::find_if(text_.begin() + at_, text_.end(), ends_line) - text_.begin();
  }

  void skip_line() {
    at_ = line_end();
    at_ = std::min(text_.size(), at_ + (text_.substr(at_).starts_with("\r\n") ? 2 : 1));
    ++line_;
  }

  void read_cells() {
    const files::CsvDialect dialect{delimiter_};
    row_line_ = line_;
    if (record_.read(text_.substr(at_), dialect, true) != files::CsvRecord::Outcome::kWhole)
      fail_here("truncated: a quoted cell is not closed");
    width_ = record_.cells.size();
    cells_.resize(std::max(cells_.size(), width_));
    for (std::size_t i = 0; i < width_; ++i) {
      cells_[i].clear();
      record_.cells[i].for_each_piece(dialect, [&](std::string_view piece) { cells_[i] += piece; });
    }
    at_ += record_.bytes;
    line_ += record_.lines;
  }

  std::string_view text_;
  std::string file_;
  std::size_t at_ = 0;
  std::size_t line_ = 1;
  std::size_t row_line_ = 1;
  char delimiter_ = ',';
  files::CsvRecord record_;
  std::vector<std::string> header_;
  std::vector<std::string> cells_;  // reused from row to row; the first `width_` are current
  std::size_t width_ = 0;
};

}  // namespace harrow::profile
