#include "files/csv_records.hpp"

#include <algorithm>

#include "fields/text.hpp"

namespace harrow::files {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

std::size_t closing_quote(std::string_view text, std::size_t opening) {
  std::size_t at = text.find('"', opening + 1);
  while (at != kNowhere && at + 1 < text.size() && text[at + 1] == '"') at = text.find('"', at + 2);
  return at;
}

}  // namespace

bool CsvCell::is_blank() const { return fields::trimmed(text).empty(); }

std::string CsvCell::value() const {
  std::string whole;
  for_each_piece([&](std::string_view piece) { whole += piece; });
  return whole;
}

CsvRecord::Outcome CsvRecord::read(std::string_view text, char delimiter, bool is_all) {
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
    bool is_quoted = end < text.size() && text[end] == '"';
    if (is_quoted) {
      const std::size_t closing = closing_quote(text, end);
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
