#include "files/values/csv_records.hpp"

#include <algorithm>

#include "fields/text.hpp"

namespace harrow::files {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

std::size_t closing_quote(std::string_view text, std::size_t opening, const CsvDialect& dialect) {
  const char marks[] = {text[opening], dialect.escape.value_or(0)};
  for (std::size_t at = opening + 1;;) {
    at = dialect.escape ? text.find_first_of(marks, at, 2) : text.find(marks[0], at);
    if (at == kNowhere) return at;
    const bool is_quote = text[at] == marks[0];
    if (is_quote && (at + 1 == text.size() || text[at + 1] != marks[0])) return at;
    at += is_quote || dialect.starts_with_escaped(text.substr(at)) ? 2 : 1;
  }
}

/// The value with an escape, or else a second quote, before each character that needs one.
std::string escaped(std::string_view value, const CsvDialect& dialect) {
  std::string text;
  for (const char c : value) {
    const char pair[] = {dialect.escape.value_or(c), c};
    const bool is_plain_quote = c == '"' && !dialect.quote;
    if (c == dialect.quote || (!is_plain_quote && dialect.starts_with_escaped({pair, 2})))
      text += pair[0];
    text += c;
  }
  return text;
}

}  // namespace

bool CsvCell::is_blank() const { return fields::trimmed(text).empty(); }

std::string CsvCell::value(const CsvDialect& dialect) const {
  std::string whole;
  for_each_piece(dialect, [&](std::string_view piece) { whole += piece; });
  return whole;
}

std::optional<std::string> CsvCell::respelt(std::string_view new_value,
                                            const CsvDialect& dialect) const {
  if (is_quoted) return escaped(new_value, dialect);
  const char breaks[] = {dialect.delimiter, '\n', '\r'};
  const bool has_break = new_value.find_first_of(breaks, 0, std::size(breaks)) != kNowhere;
  if (!dialect.quote) {
    if (has_break && !dialect.escape) return {};
    return escaped(new_value, dialect);
  }
  // Other programs give these a meaning, even in a file where they have none here.
  const auto is_new = [&](char c) {
    return new_value.find(c) != kNowhere && text.find(c) == kNowhere;
  };
  const bool has_new_mark = is_new(*dialect.quote) ||
                            (dialect.delimiter == kNoDelimiter && (is_new(',') || is_new('\t')));
  std::string bare = dialect.escape ? escaped(new_value, dialect) : std::string(new_value);
  const auto stays_bare = [&] {
    CsvRecord record;
    return record.read(bare, dialect, true) == CsvRecord::Outcome::kWhole &&
           !record.cells[0].is_quoted;
  };
  if (!new_value.empty() && !has_break && !has_new_mark && stays_bare()) return bare;
  const std::string quote(1, *dialect.quote);
  return quote + escaped(new_value, dialect) + quote;
}

CsvRecord::Outcome CsvRecord::read(std::string_view text, const CsvDialect& dialect, bool is_all) {
  const char delimiter = dialect.delimiter;
  const auto ends_line = [&](std::size_t at) {
    return at == text.size() || text[at] == '\n' || text[at] == '\r';
  };
  const auto ends_cell = [&](std::size_t at) { return ends_line(at) || text[at] == delimiter; };
  const auto after_spaces = [&](std::size_t at) {
    while (!ends_cell(at) && text[at] == ' ') ++at;
    return at;
  };
  cells.clear();
  lines = 1;
  for (std::size_t start = 0;;) {
    std::size_t end = after_spaces(start);
    bool is_quoted = end < text.size() && text[end] == dialect.quote;
    if (is_quoted) {
      const std::size_t closing = closing_quote(text, end, dialect);
      if (closing == kNowhere) return is_all ? Outcome::kUnclosedQuote : Outcome::kNeedsMoreText;
      const std::string_view inside = text.substr(end + 1, closing - end - 1);
      is_quoted = ends_cell(after_spaces(closing + 1));
      if (is_quoted) {
        cells.push_back({inside, true});
        lines += count_line_breaks(inside);
        end = after_spaces(closing + 1);
      }
    }
    if (!is_quoted) {
      if (dialect.escape) {
        while (!ends_cell(end)) end += dialect.starts_with_escaped(text.substr(end)) ? 2 : 1;
        lines += count_line_breaks(text.substr(start, end - start));
      }
      while (!ends_cell(end)) ++end;
      cells.push_back({text.substr(start, end - start)});
    }
    if (!ends_line(end)) {
      start = end + 1;
      continue;
    }
    const std::string_view rest = text.substr(end);
    if (!is_all && (rest.empty() || rest == "\r")) return Outcome::kNeedsMoreText;
    bytes = end + (rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest.size()));
    return Outcome::kWhole;
  }
}

bool CsvRecord::is_blank() const {
  return std::ranges::all_of(
      cells, [](const CsvCell& cell) { return !cell.is_quoted && cell.is_blank(); });
}

std::size_t count_line_breaks(std::string_view text) {
  std::size_t count = std::ranges::count(text, '\n');
  for (std::size_t at = 0; (at = text.find('\r', at)) != kNowhere;) {
    if (!text.substr(++at).starts_with('\n')) ++count;
  }
  return count;
}

}  // namespace harrow::files
