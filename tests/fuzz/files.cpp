// The readers of lines, CSV, JSON Lines and rules, behind any codec and encoding.
// Input: the format, two bytes of options, then the file.
#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <arrow/status.h>
#include <arrow/type.h>

#include "cli/regex/rules.hpp"
#include "files/io/notices.hpp"
#include "files/read/identify.hpp"
#include "files/read/input_table.hpp"
#include "memory_file.hpp"

namespace harrow::fuzz {
namespace {

using files::Format;

/// A small compressed file can hold gigabytes, which are only slow.
constexpr std::size_t kMostBytes = std::size_t{256} << 10;

files::ReadOptions read_options(std::uint8_t format, Input& input) {
  const std::optional<Format> formats[] = {
      {}, Format::kText, Format::kCsv, Format::kTsv, Format::kJsonLines};
  const std::optional<char> delimiters[] = {{}, ',', ';', ' '};
  const std::vector<std::string> columns[] = {{}, {"line"}, {"a"}, {"b c"}};
  const std::optional<std::string> encodings[] = {{}, "latin1", "utf-16", "shift_jis"};
  const std::uint8_t choices = input.option();
  const std::uint8_t switches = input.option();
  return {.format = formats[format % std::size(formats)],
          .encoding = encodings[choices >> 4 & 3],
          .delimiter = delimiters[choices >> 2 & 3],
          .skip_rows = static_cast<std::size_t>(switches >> 3 & 3),
          .has_header = (switches & 1) == 0,
          .binary = (switches & 2) != 0,
          .columns = columns[choices & 3],
          .keeps_json_spelling = (switches & 4) != 0};
}

/// Parquet and Arrow files are left out: Arrow's own code reads them.
bool is_worth_reading(const std::string& path, const files::ReadOptions& options) {
  files::InputFile file(path);
  if (is_columnar(files::unwrap_and_identify(file, options))) return false;
  try {
    while (!file.at_end() && file.unread().size() <= kMostBytes) file.read_more();
  } catch (const Error&) {
    return true;  // a reader has to pass it on
  }
  return file.unread().size() <= kMostBytes;
}

void read_table(const std::vector<files::InputPath>& paths, const files::ReadOptions& options) {
  files::InputTable table(paths, options);
  while (const auto rows = table.next()) {
    const arrow::Status status = rows->batch->Validate();
    require(status.ok(), status.message());
    require(rows->numbers.empty() || std::ssize(rows->numbers) == rows->batch->num_rows(),
            "each row has a number");
    require(std::ranges::is_sorted(rows->numbers), "rows come in order");
    for (const auto& array : rows->batch->columns()) {
      // Invalid UTF-8 is kept, so text is checked as bytes.
      const auto bytes = array->View(arrow::binary());
      const arrow::Status full = (bytes.ok() ? *bytes : array)->ValidateFull();
      require(full.ok(), full.message());
    }
  }
}

}  // namespace

void fuzz_one(Input input) {
  const files::QuietStretch quiet;
  const std::uint8_t kind = input.option() % 11;
  const bool is_rules = kind == 10;
  const files::ReadOptions options = read_options(kind, input);
  const MemoryFile file(input.rest());
  is_accepted([&] {
    if (!is_worth_reading(file.path(), is_rules ? files::ReadOptions{} : options)) return;
    if (is_rules) return require(!cli::read_rules(file.path()).empty(), "there is a rule");
    const files::InputPath path{
        .path = file.path(), .bytes = input.rest().size(), .is_regular = true};
    read_table(std::vector(kind < 5 ? 1 : 2, path), options);
  });
}

}  // namespace harrow::fuzz
