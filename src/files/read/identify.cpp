#include "files/read/identify.hpp"

#include <algorithm>

#include "fields/text.hpp"
#include "files/io/errors.hpp"
#include "files/values/text_column.hpp"

namespace harrow::files {
namespace {

using std::string_view_literals::operator""sv;

constexpr std::size_t kMagicBytes = 10;

/// Read as lines, these would give no error and no match.
constexpr std::pair<std::string_view, std::string_view> kNotRead[] = {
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
  if (start.starts_with("\xFD\x37zXZ")) return Compression::kXz;
  if (start.starts_with("\x04\x22\x4D\x18")) return Compression::kLz4;
  if (start.starts_with("BZh") && start.size() == kMagicBytes &&
      (start.ends_with("1AY&SY") || start.ends_with("\x17rE8P\x90"))) {
    return Compression::kBzip2;
  }
  return Compression::kNone;
}

/// Python's names that iconv spells otherwise.
constexpr std::pair<std::string_view, const char*> kEncodingAliases[] = {{"utf-8", ""},
                                                                         {"utf8", ""},
                                                                         {"utf-8-sig", ""},
                                                                         {"latin-1", "latin1"},
                                                                         {"utf-16-le", "UTF-16LE"},
                                                                         {"utf-16-be", "UTF-16BE"}};

/// Whether nearly all its NULs are the high bytes of characters, the line ends among them. `feed`
/// is LF in the encoding.
bool has_nuls_as_in(std::string_view feed, std::string_view text, std::size_t nuls,
                    std::size_t feeds) {
  const std::size_t high = feed.size() - 1 - feed.find('\n');
  std::size_t characters = 0;
  std::size_t their_nuls = 0;
  bool has_feed = false;
  for (std::size_t at = 0; at + feed.size() <= text.size(); at += feed.size()) {
    const std::string_view unit = text.substr(at, feed.size());
    const std::size_t zeros = std::ranges::count(unit, '\0');
    if (unit[high] != 0 || zeros == unit.size() || 2 * zeros < unit.size()) continue;
    ++characters;
    their_nuls += zeros;
    has_feed = has_feed || unit == feed;
  }
  return 4 * their_nuls >= 3 * nuls && (has_feed || characters > 2 * feeds + 1);
}

/// As of UTF-16 or UTF-32. A log's NULs are few, or come in runs, or lie between its fields.
bool has_wide_characters(std::string_view text) {
  constexpr std::size_t kSampleBytes = 64 << 10;
  constexpr std::string_view kFeeds[] = {"\n\0"sv, "\0\n"sv, "\n\0\0\0"sv, "\0\0\0\n"sv};
  text = text.substr(0, kSampleBytes);
  const std::size_t nuls = std::ranges::count(text, '\0');
  const std::size_t feeds = std::ranges::count(text, '\n');
  if (nuls == 0 || (2 * nuls < feeds && first_invalid_byte(text) == std::string_view::npos))
    return false;
  return std::ranges::any_of(kFeeds,
                             [&](auto feed) { return has_nuls_as_in(feed, text, nuls, feeds); });
}

/// Empty for UTF-8. A byte order mark outweighs the option.
std::string encoding_of(InputFile& file, const ReadOptions& options) {
  const std::string_view start = file.peek(kMagicBytes);
  if (start.starts_with(kUtf8Mark)) return "";
  for (const auto& [mark, encoding] : kByteOrderMarks) {
    if (start.starts_with(mark)) return encoding;
  }
  if (!options.encoding) {
    if (!has_wide_characters(file.unread())) return "";
    fail(file.name(),
         "this looks like UTF-16 or UTF-32 with no byte order mark: give --encoding, such as "
         "utf-16le or utf-16be, or --binary");
  }
  for (const auto& [alias, encoding] : kEncodingAliases) {
    if (is_same_name(*options.encoding, alias)) return encoding;
  }
  return *options.encoding;
}

void decode_text(InputFile& file, const ReadOptions& options) {
  for (const auto& [magic, advice] : kNotRead) {
    if (file.peek(kMagicBytes).starts_with(magic)) fail(file.name(), advice);
  }
  if (const std::string encoding = encoding_of(file, options); !encoding.empty())
    file.decode(encoding);
  file.skip_byte_order_marks();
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
  if (options.columns.empty() || options.record_start) return Format::kText;
  if (is_same_name(options.columns[0], "line") && !has_line_in_header(file.unread()))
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
