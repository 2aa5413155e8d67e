#include "files/identify.hpp"

#include "fields/text.hpp"
#include "files/errors.hpp"

namespace harrow::files {
namespace {

using std::string_view_literals::operator""sv;

constexpr std::size_t kMagicBytes = 10;
constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

/// Read as lines, these would give no error and no match.
constexpr std::pair<std::string_view, std::string_view> kNotRead[] = {
    {"\xFD\x37zXZ", "it is compressed with xz: pipe it through xzcat"},
    {"FEA1\0"sv, "it is Feather version 1: save it as version 2"},
    {"PK\x03\x04", "it is a zip archive or a spreadsheet: unpack it, or save it as CSV"},
    {"\xD0\xCF\x11\xE0", "it is an old Office document: save it as CSV"}};

constexpr std::pair<std::string_view, const char*> kByteOrderMarks[] = {
    {"\xFF\xFE\0\0"sv, "UTF-32LE"},
    {"\0\0\xFE\xFF"sv, "UTF-32BE"},
    {"\xFF\xFE", "UTF-16LE"},
    {"\xFE\xFF", "UTF-16BE"}};

Compression compression_of(std::string_view start) {
  if (start.starts_with("\x1F\x8B")) return Compression::kGzip;
  // The parallel zstd program starts with a frame that is to be skipped.
  if (start.starts_with("\x28\xB5\x2F\xFD") || start.starts_with("\x50\x2A\x4D\x18")) {
    return Compression::kZstd;
  }
  if (start.starts_with("\x04\x22\x4D\x18")) return Compression::kLz4;
  if (start.starts_with("BZh") && start.size() == kMagicBytes &&
      (start.ends_with("1AY&SY") || start.ends_with("\x17rE8P\x90"))) {
    return Compression::kBzip2;
  }
  return Compression::kNone;
}

std::optional<std::string> evident_encoding(std::string_view start) {
  for (const auto& [mark, encoding] : kByteOrderMarks) {
    if (start.starts_with(mark)) return encoding;
  }
  const auto has_zeros_from = [&](std::size_t i) {
    return start.size() >= 6 && start[i] == 0 && start[i + 2] == 0 && start[i + 4] == 0 &&
           start[1 - i] != 0 && start[3 - i] != 0 && start[5 - i] != 0;
  };
  if (has_zeros_from(0)) return "UTF-16BE";
  if (has_zeros_from(1)) return "UTF-16LE";
  return {};
}

void decode_text(InputFile& file, const ReadOptions& options) {
  const std::string_view start = file.peek(kMagicBytes);
  for (const auto& [magic, advice] : kNotRead) {
    if (start.starts_with(magic)) fail(file.name(), advice);
  }
  const auto encoding = options.encoding ? options.encoding : evident_encoding(start);
  const bool is_utf8 = start.starts_with(kUtf8Mark) || !encoding ||
                       is_same_name(*encoding, "utf-8") || is_same_name(*encoding, "utf8") ||
                       is_same_name(*encoding, "utf-8-sig");
  if (!is_utf8) file.decode(*encoding);
  while (file.peek(kUtf8Mark.size()) == kUtf8Mark) file.consume(kUtf8Mark.size());
}

/// Whether the text is a table that has the column of a text file, as Harrow's own output may.
bool has_line_in_header(std::string_view text) {
  std::string_view header = text.substr(0, text.find_first_of("\r\n"));
  while (!header.empty()) {
    const std::string_view cell = header.substr(0, header.find_first_of(",;|\t"));
    if (is_same_name(cell, "line")) return true;
    header.remove_prefix(std::min(cell.size() + 1, header.size()));
  }
  return false;
}

/// For a name that does not tell: lines, unless the options speak of a table.
Format guess_format(InputFile& file, const ReadOptions& options) {
  if (options.delimiter || !options.has_header) return Format::kCsv;
  if (!options.column) return Format::kText;
  if (is_same_name(*options.column, "line") && !has_line_in_header(file.unread()))
    return Format::kText;
  return fields::trimmed(file.unread()).starts_with('{') ? Format::kJsonLines : Format::kCsv;
}

}  // namespace

bool is_arrow_file(InputFile& file) { return file.peek(kMagicBytes).starts_with("ARROW1\0\0"sv); }

Format unwrap_and_identify(InputFile& file, const ReadOptions& options) {
  if (const Compression found = compression_of(file.peek(kMagicBytes));
      found != Compression::kNone) {
    file.decompress(found);
  }
  const std::string_view start = file.peek(kMagicBytes);
  if (start.starts_with("PAR1\x15")) return Format::kParquet;
  const bool may_be_any_bytes = options.binary || options.format == Format::kText;
  const bool is_arrow_stream = start.starts_with("\xFF\xFF\xFF\xFF") && !may_be_any_bytes;
  if (is_arrow_stream || is_arrow_file(file)) return Format::kArrow;

  const Format named = options.format.value_or(Endings(file.name()).format.value_or(Format::kText));
  if (is_columnar(named)) return named;
  if (!options.binary) decode_text(file, options);
  if (named == Format::kText && !options.format) return guess_format(file, options);
  return named == Format::kTable ? Format::kText : named;
}

}  // namespace harrow::files
