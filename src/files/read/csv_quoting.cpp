#include "files/read/csv_quoting.hpp"

#include <algorithm>
#include <ranges>

#include "fields/text.hpp"

namespace harrow::files {

bool may_have_stray_quotes(const CsvRecord& record, std::string_view text, std::size_t width) {
  if (record.lines == 1 && record.cells.size() >= width) return false;
  const auto hides_a_break = [](const CsvCell& cell) {
    return cell.is_quoted && cell.text.find_first_of("\t\r\n") != std::string_view::npos;
  };
  if (std::ranges::none_of(record.cells, hides_a_break)) return false;
  if (width == 1 && text.find('\t') == std::string_view::npos) return false;
  std::size_t whole_rows = 0;
  for (CsvRecord line; !text.empty(); text.remove_prefix(line.bytes)) {
    line.read(text, {.delimiter = '\t', .quote = std::nullopt}, true);
    // The lines of a stack trace start with a tab.
    if (line.cells.size() == width && !text.starts_with('\t')) ++whole_rows;
  }
  // One line of a true cell of several is whole if that cell is the first or the last.
  return whole_rows >= std::min<std::size_t>(2, record.lines);
}

bool EscapedQuoteWatch::sees_them(const CsvRecord& record, std::string_view text,
                                  std::size_t width) {
  constexpr std::string_view kEscapedQuote = R"(\")";
  if (!may_be_in_cell_ && text.find(kEscapedQuote) == std::string_view::npos) return false;
  if (text.find('"') != std::string_view::npos)
    may_be_in_cell_ = fields::trimmed(text).ends_with(kEscapedQuote);
  const auto has_loose_quote = [](const CsvCell& cell) {
    const std::string_view bare = cell.is_quoted ? "" : fields::trimmed(cell.text);
    return bare.starts_with('"') || bare.ends_with('"');
  };
  return record.cells.size() < width || std::ranges::any_of(record.cells, has_loose_quote) ||
         !std::ranges::all_of(record.cells | std::views::drop(width), &CsvCell::is_blank);
}

}  // namespace harrow::files
