#include "files/table_reader.hpp"

#include <array>

#include "files/errors.hpp"

namespace harrow::files {
namespace {

using std::string_view_literals::operator""sv;

constexpr std::string_view kParquetStart = "PAR1\x15";
constexpr std::string_view kArrowStart = "ARROW1\0\0"sv;
constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

/// Read as lines, these would give no error and no match.
constexpr std::pair<std::string_view, std::string_view> kNotLines[] = {
    {"\x1F\x8B", "it is compressed with gzip: pipe it through zcat"},
    {"\x28\xB5\x2F\xFD", "it is compressed with zstd: pipe it through zstdcat"},
    {"\xFD\x37zXZ", "it is compressed with xz: pipe it through xzcat"},
    {"\x04\x22\x4D\x18", "it is compressed with lz4: pipe it through lz4cat"},
    {"\xFF\xFF\xFF\xFF", "it is an Arrow IPC stream: save it in the IPC file format"},
    {"FEA1\0"sv, "it is Feather version 1: save it as version 2"},
    {"PK\x03\x04", "it is a zip archive or a spreadsheet: unpack it, or save it as text"},
    {"\xFF\xFE", "it is UTF-16 or UTF-32 text: pipe it through iconv -f utf-16 -t utf-8"},
    {"\xFE\xFF", "it is UTF-16 text: pipe it through iconv -f utf-16 -t utf-8"}};

std::string read_start(InputFile& file) {
  std::array<char, 8> start{};
  std::size_t size = 0;
  do {
    const std::size_t count = file.read(std::span(start).subspan(size));
    if (count == 0) break;
    size += count;
  } while (size < start.size() && start[size - 1] != '\n');
  return {start.data(), size};
}

void refuse_other_files(const InputFile& file, std::string_view start) {
  for (const auto& [magic, advice] : kNotLines) {
    if (start.starts_with(magic)) fail(file.name(), advice);
  }
  if (start.starts_with("BZh") && start.substr(3).find("1AY&") == 1) {
    fail(file.name(), "it is compressed with bzip2: pipe it through bzcat");
  }
  const auto has_zeros_from = [&](std::size_t i) {
    return start.size() == 8 && start[i] == 0 && start[i + 2] == 0 && start[i + 4] == 0 &&
           start[1 - i] != 0 && start[3 - i] != 0;
  };
  if (has_zeros_from(0)) fail(file.name(), "it is UTF-16 text: pipe it through iconv -f utf-16be");
  if (has_zeros_from(1)) fail(file.name(), "it is UTF-16 text: pipe it through iconv -f utf-16le");
}

}  // namespace

std::unique_ptr<TableReader> open_table(InputFile& file, Encoding encoding) {
  const std::string start = read_start(file);
  const bool is_parquet = start.starts_with(kParquetStart) || file.name().ends_with(".parquet");
  if (is_parquet || start == kArrowStart) {
    if (!file.can_seek()) fail(file.name(), "Parquet and Arrow need a regular file, not a pipe");
    return is_parquet ? read_parquet(file) : read_arrow(file);
  }
  if (encoding == Encoding::kBinary) return read_lines(file, start, encoding);
  refuse_other_files(file, start);
  return read_lines(file, start.substr(start.starts_with(kUtf8Mark) ? kUtf8Mark.size() : 0),
                    encoding);
}

}  // namespace harrow::files
