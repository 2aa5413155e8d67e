// A file of text as it was spelt, beside the table that is read from it, so that it can be written
// back with nothing changed but some values. All of it is decoded to UTF-8.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "files/io/format.hpp"
#include "files/values/csv_records.hpp"

namespace harrow::files {

struct Extent {
  std::size_t start = 0;
  std::size_t end = 0;
};

enum class LineEnding : std::uint8_t { kLf, kCrLf, kCr, kNone };

constexpr std::string_view spelling_of(LineEnding ending) {
  constexpr std::string_view kSpellings[] = {"\n", "\r\n", "\r", ""};
  return kSpellings[static_cast<int>(ending)];
}

/// The text of a batch of CSV or JSON Lines.
struct SourceText {
  void add_row(std::string_view row) {
    rows.push_back({text.size(), text.size() + row.size()});
    text += row;
  }

  std::string text;
  /// Each with its line ending. What lies between them is blank.
  std::vector<Extent> rows;
};

/// How a file is written, and all that it has before its first row.
struct FileHead {
  /// A line that is skipped, a title, or a cell of a header.
  struct Piece {
    Extent extent;  // without a cell's quotes
    std::int64_t line = 0;
    bool is_cell = false;
    bool is_quoted = false;
  };

  std::size_t file_index = 0;  // among the inputs
  Format format = Format::kText;
  std::string encoding;  // empty for UTF-8
  std::size_t byte_order_marks = 0;
  CsvDialect dialect;
  bool may_be_one_column = false;  // as in `CsvLayout`
  /// Whether a row is a line and its only column has all of it. Then there is no `SourceText`.
  bool has_bare_lines = false;
  std::string text;
  std::vector<Piece> pieces;
};

}  // namespace harrow::files
