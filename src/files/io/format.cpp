#include "files/io/format.hpp"

#include <string>
#include <utility>

#include "base/printable.hpp"
#include "fields/text.hpp"
#include "harrow/regex/error.hpp"

namespace harrow::files {
namespace {

constexpr std::pair<std::string_view, Format> kFormats[] = {
    {"text", Format::kText},       {"table", Format::kTable},     {"csv", Format::kCsv},
    {"tsv", Format::kTsv},         {"jsonl", Format::kJsonLines}, {"ndjson", Format::kJsonLines},
    {"parquet", Format::kParquet}, {"pq", Format::kParquet},      {"arrow", Format::kArrow},
    {"feather", Format::kArrow}};

constexpr std::pair<std::string_view, Compression> kCompressions[] = {
    {"gz", Compression::kGzip},   {"zst", Compression::kZstd}, {"zstd", Compression::kZstd},
    {"bz2", Compression::kBzip2}, {"lz4", Compression::kLz4},  {"xz", Compression::kXz}};

constexpr std::string_view kUnwritable[] = {"json", "bz2", "xz", "zip", "xlsx", "orc"};

bool has_ending(std::string_view path, std::string_view ending) {
  return path.size() > ending.size() && path[path.size() - ending.size() - 1] == '.' &&
         fields::equals_ignoring_case(path.substr(path.size() - ending.size()), ending);
}

}  // namespace

Format parse_format(std::string_view name) {
  for (const auto& [known, format] : kFormats) {
    if (known == name) return format;
  }
  throw Error("unknown format '" + printable(name) +
              "': expected text, table, csv, tsv, jsonl, parquet or arrow");
}

Endings::Endings(std::string_view path) {
  const auto note_unwritable = [&] {
    for (const std::string_view ending : kUnwritable) {
      if (has_ending(path, ending)) unwritable = ending;
    }
  };
  note_unwritable();
  for (const auto& [ending, kind] : kCompressions) {
    if (!has_ending(path, ending)) continue;
    path.remove_suffix(ending.size() + 1);
    if (!unwritable.empty()) break;
    compression = kind;
    note_unwritable();
    break;
  }
  for (const auto& [ending, kind] : kFormats) {
    if (has_ending(path, ending)) format = kind;
  }
  if (has_ending(path, "json")) format = Format::kJsonLines;
  if (has_ending(path, "txt") || has_ending(path, "log")) format = Format::kText;
}

void Endings::check_writable() const {
  if (unwritable.empty()) return;
  throw Error("cannot write a ." + std::string(unwritable) +
              " file: end its name with .txt, .csv, .tsv, .jsonl, .parquet or .arrow, and perhaps "
              ".gz or .zst, or give --format");
}

Format format_of_path(std::string_view path) {
  const Endings endings(path);
  endings.check_writable();
  if (endings.compression != Compression::kNone) {
    throw Error(printable(path) + ": this output is not compressed: pipe it through gzip");
  }
  return endings.format.value_or(Format::kText);
}

}  // namespace harrow::files
