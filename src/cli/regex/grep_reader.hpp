#pragma once

#include <deque>

#include "cli/regex/grep.hpp"
#include "files/values/text_column.hpp"

namespace harrow::cli {

/// Selects rows in order, for what depends on the rows before: a file's most rows, and context.
class GrepReader {
 public:
  /// The arguments must outlive it. With `has_separators`, a line `--` stands between groups.
  GrepReader(const GrepOptions& options, const Grep& grep, files::InputTable& table,
             bool has_separators);

  /// Nothing at the end.
  std::optional<InputRows> next();

 private:
  struct Line {
    std::string text;
    std::int64_t number;
    files::LineEnding ending;
    std::vector<files::LineEnding> inner_endings;
  };

  static Line line_of(const files::SourcedRows& rows, std::int64_t row);
  Mask first_selected(const Mask& selected);
  InputRows with_context(const InputRows& rows, const Mask& selected);
  static void append(Line line, InputRows& rows, files::TextColumn& texts);

  const GrepOptions& options_;
  const Grep& grep_;
  files::InputTable& table_;
  bool has_separators_;
  std::size_t most_rows_;
  bool has_written_ = false;

  // Of the present file.
  std::optional<std::size_t> file_;
  std::size_t rows_selected_ = 0;
  std::size_t rows_still_after_ = 0;
  bool follows_gap_ = true;
  std::deque<Line> held_;  // the last rows of earlier batches that were not written
};

}  // namespace harrow::cli
