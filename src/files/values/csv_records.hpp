// RFC 4180, with any delimiter, quote, escape and line ending. Arrow's parser does not serve here:
// it cannot say on which line a record starts, and takes a quote that is never closed for a cell to
// the end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace harrow::files {

/// As a delimiter, makes each line one cell.
inline constexpr char kNoDelimiter = '\n';

struct CsvDialect {
  /// Whether the text starts with the escape and a character whose meaning that takes away.
  bool starts_with_escaped(std::string_view text) const {
    if (text.size() < 2 || text[0] != escape) return false;
    if (text[1] == escape || text[1] == quote.value_or('"')) return true;
    return !quote && (text[1] == delimiter || text[1] == '\n' || text[1] == '\r');
  }
  bool operator==(const CsvDialect&) const = default;

  char delimiter = kNoDelimiter;
  std::optional<char> quote = '"';
  /// A doubled quote stands for one with or without it.
  std::optional<char> escape;
};

struct CsvCell {
  std::string_view text;  // without its outer quotes; inner ones are still doubled or escaped
  bool is_quoted = false;

  bool is_blank() const;
  /// Calls `take` with the pieces of the value.
  void for_each_piece(const CsvDialect& dialect, auto take) const {
    std::size_t start = 0;
    for (std::size_t at = next_mark(dialect, 0); at < text.size();
         at = next_mark(dialect, at + 2)) {
      take(text.substr(start, at - start));
      start = at + 1;
    }
    take(text.substr(start));
  }
  std::string value(const CsvDialect& dialect) const;
  /// What stands in the place of `text` for another value. It has quotes of its own only if the
  /// value needs them and the cell had none. Nothing if the dialect cannot hold the value.
  std::optional<std::string> respelt(std::string_view new_value, const CsvDialect& dialect) const;

 private:
  /// The next escape, or the first of two quotes.
  std::size_t next_mark(const CsvDialect& dialect, std::size_t from) const {
    if (!dialect.escape)
      return is_quoted ? text.find(dialect.quote.value_or('"'), from) : text.size();
    while (from < text.size() && !dialect.starts_with_escaped(text.substr(from)) &&
           !(is_quoted && text[from] == dialect.quote)) {
      ++from;
    }
    return from;
  }
};

struct CsvRecord {
  enum class Outcome : std::uint8_t { kWhole, kNeedsMoreText, kUnclosedQuote };

  /// Reads the record at the start of `text`. `is_all` says that no text follows. A cell that goes
  /// on after its closing quote, as in `"GET /" 200`, is taken as it stands.
  Outcome read(std::string_view text, const CsvDialect& dialect, bool is_all);
  /// A blank line, or a spreadsheet's empty row: `,,,`.
  bool is_blank() const;

  std::vector<CsvCell> cells;
  std::size_t bytes = 0;  // with its line ending
  std::size_t lines = 0;
};

/// Counts LF, CRLF and CR.
std::size_t count_line_breaks(std::string_view text);

}  // namespace harrow::files
