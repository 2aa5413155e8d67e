// RFC 4180, with any delimiter and line ending. Arrow's parser does not serve here: it cannot say
// on which line a record starts, and takes a quote that is never closed for a cell to the end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace harrow::files {

/// As a delimiter, makes each line one cell.
inline constexpr char kNoDelimiter = '\n';

struct CsvCell {
  std::string_view text;  // without its outer quotes; inner ones are still doubled
  bool is_quoted = false;

  bool is_blank() const;
  /// Calls `take` with the pieces of the value.
  void for_each_piece(auto take) const {
    std::string_view rest = text;
    for (std::size_t quote = 0; is_quoted && (quote = rest.find('"')) != std::string_view::npos;) {
      take(rest.substr(0, quote + 1));
      rest.remove_prefix(quote + 2);
    }
    take(rest);
  }
  std::string value() const;
};

struct CsvRecord {
  enum class Outcome : std::uint8_t { kWhole, kNeedsMoreText, kUnclosedQuote };

  /// Reads the record at the start of `text`. `is_all` says that no text follows. A cell that goes
  /// on after its closing quote, as in `"GET /" 200`, is taken as it stands.
  Outcome read(std::string_view text, char delimiter, bool is_all);
  /// A blank line, or a spreadsheet's empty row: `,,,`.
  bool is_blank() const;

  std::vector<CsvCell> cells;
  std::size_t bytes = 0;  // with its line ending
  std::size_t lines = 0;
};

/// Counts LF, CRLF and CR.
std::size_t count_line_breaks(std::string_view text);

}  // namespace harrow::files
