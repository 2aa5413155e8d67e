#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "files/io/format.hpp"
#include "files/values/csv_records.hpp"
#include "harrow/regex/pattern.hpp"

namespace harrow::files {

/// Whether rows are written back as their file spelt them.
enum class SourceUse : std::uint8_t {
  kNone,
  kBesideColumns,
  /// The columns are only matched. Nothing that they lack or leave out is lost.
  kAlone,
};

/// What is left out is found from each file's name and content.
struct ReadOptions {
  std::optional<Format> format;
  std::optional<std::string> encoding;
  std::optional<char> delimiter;
  /// Its delimiter is not used. Unless a part is settled, a file that may need another is refused.
  CsvDialect quoting;
  bool is_quote_settled = false;
  bool is_escape_settled = false;
  std::size_t skip_rows = 0;
  bool has_header = true;
  /// Text is read as binary columns, and nothing is taken for an encoding's mark or a CR.
  bool binary = false;
  /// Those to be matched, or fields within them as `a.b`. The first shows where a CSV file's header
  /// is.
  std::vector<std::string> columns;
  /// Whether JSON numbers and booleans stay JSON text, so that `1.50` is written as `1.50`.
  bool keeps_json_spelling = false;
  /// Whether a NUL or a byte that is not UTF-8 is an error, unless `binary` allows it.
  bool refuses_other_bytes = false;
  /// Whether all strings are to be matched. With `SourceUse::kAlone`, JSON Lines are then one
  /// column of JSON.
  bool wants_every_string = false;
  /// False if only the matched columns' values count.
  bool passes_columns_on = true;
  SourceUse source_use = SourceUse::kNone;
  /// With it, a row of text is a line that it matches at its start, and the lines up to the next.
  std::optional<Pattern> record_start;
  std::size_t most_record_bytes = std::size_t{16} << 20;
  /// Lines of text in which this cannot match may be left out.
  std::optional<Pattern> sought;
};

/// Whether `path` names a field within `name`, as `a.b` does within `a`.
bool is_within(std::string_view path, std::string_view name);

/// For each of a file's columns, whether it must be read. All must if one that is to be matched is
/// not among them, so that the error can list them.
std::vector<bool> needed_columns(const ReadOptions& options, const std::vector<std::string>& names);

/// Without the spaces round it, those that do not break included.
std::string_view trimmed_name(std::string_view name);

/// Whether two names differ at most in the spaces round them and in letter case.
bool is_same_name(std::string_view a, std::string_view b);

}  // namespace harrow::files
