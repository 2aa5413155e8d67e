#include "files/format.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <string>
#include <utility>

#include "harrow/regex/error.hpp"
#include "regex/syntax/printable.hpp"

namespace harrow::files {
namespace {

constexpr std::pair<std::string_view, Format> kNames[] = {
    {"text", Format::kText},       {"table", Format::kTable},     {"csv", Format::kCsv},
    {"tsv", Format::kTsv},         {"jsonl", Format::kJsonLines}, {"ndjson", Format::kJsonLines},
    {"parquet", Format::kParquet}, {"pq", Format::kParquet},      {"arrow", Format::kArrow},
    {"feather", Format::kArrow}};

/// Endings that promise something that is not written. Text under them would mislead.
constexpr std::string_view kOtherEndings[] = {"json", "gz",  "zst",  "bz2",
                                              "xz",   "zip", "xlsx", "orc"};

}  // namespace

Format parse_format(std::string_view name) {
  for (const auto& [known, format] : kNames) {
    if (known == name) return format;
  }
  throw Error("unknown format '" + regex::printable(name) +
              "': expected text, table, csv, tsv, jsonl, parquet or arrow");
}

Format format_of_path(std::string_view path) {
  std::string ending = std::filesystem::path(path).extension().string().erase(0, 1);
  for (char& c : ending) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  for (const auto& [known, format] : kNames) {
    if (known == ending) return format;
  }
  if (std::ranges::count(kOtherEndings, ending) > 0) {
    throw Error("cannot write a ." + ending +
                " file: end its name with .txt, .csv, .tsv, .jsonl, .parquet or .arrow, "
                "or give --format");
  }
  return Format::kText;
}

}  // namespace harrow::files
