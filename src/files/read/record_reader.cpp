// A record stays open until the next one starts, so the last of each batch of lines is held back.
#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>
#include <fmt/core.h>

#include "columns/array_data.hpp"
#include "files/io/errors.hpp"
#include "files/read/table_reader.hpp"
#include "files/values/text_column.hpp"
#include "harrow/regex/prepared.hpp"

namespace harrow::files {
namespace {

class RecordReader final : public TableReader {
 public:
  RecordReader(InputFile& file, const ReadOptions& options, FileHead& head, const Pattern& start)
      : name_(file.name()),
        lines_(read_lines(file, options, head)),
        start_(start, {.operation = "match"}),
        most_bytes_(std::min<std::size_t>(options.most_record_bytes, INT32_MAX / 2)) {}

  std::shared_ptr<arrow::Schema> schema() const override { return lines_->schema(); }

  std::optional<NumberedRows> next() override {
    NumberedRows records;
    TextColumn texts;
    while (records.numbers.empty()) {
      if (const std::optional<NumberedRows> lines = lines_->next()) {
        take(*lines, records, texts);
      } else if (open_.first_line > 0) {
        close_open(records, texts);
      } else {
        return {};
      }
    }
    const auto column = std::move(texts).finish(schema()->field(0)->type());
    records.batch = arrow::RecordBatch::Make(schema(), column->length(), {column});
    return records;
  }

 private:
  struct OpenRecord {
    std::int64_t first_line = 0;  // zero if there is none
    std::string text;             // each line followed by LF
    std::vector<LineEnding> endings;
  };

  Array find_starts(const NumberedRows& rows, const arrow::BinaryArray& lines) const try {
    const Column column({lines.raw_value_offsets(), static_cast<std::size_t>(lines.length() + 1)},
                        {reinterpret_cast<const char*>(lines.raw_data()),
                         static_cast<std::size_t>(lines.total_values_length())});
    return start_.run(column, {.threads = 1});
  } catch (const RowLimitError& error) {
    fail(at_line(name_, rows.number(static_cast<std::int64_t>(error.row()))),
         "matching --record-start is past the limit on steps");
  }

  void take(const NumberedRows& rows, NumberedRows& records, TextColumn& texts) {
    const auto& lines = static_cast<const arrow::BinaryArray&>(*rows.batch->column(0));
    const Array found = find_starts(rows, lines);
    const columns::Bitmap& is_start = found.host_data().booleans;
    const std::int64_t count = lines.length();
    const auto next_start = [&](std::int64_t line) {
      while (line < count && !is_start[line]) ++line;
      return line;
    };
    std::int64_t first = next_start(0);
    hold(rows, lines, 0, first);
    if (first == count) return;
    texts.reserve(open_.text.size() + lines.total_values_length() + count);
    records.numbers.reserve(count + 1);
    if (open_.first_line > 0) close_open(records, texts);
    // Records of one line, which most are, wait to be copied together.
    std::int64_t copied = first;
    const auto copy_up_to = [&](std::int64_t end) {
      texts.append_rows(reinterpret_cast<const char*>(lines.raw_data()),
                        {lines.raw_value_offsets() + copied, lines.raw_value_offsets() + end + 1});
      copied = end;
    };
    for (std::int64_t end = 0; (end = next_start(first + 1)) < count; first = end) {
      check_size(lines.value_offset(end) - lines.value_offset(first) + end - first - 1,
                 rows.number(first));
      if (end > first + 1) {
        for (copy_up_to(first); copied + 1 < end; ++copied) {
          texts.append_piece(lines.GetView(copied));
          texts.append_piece("\n");
        }
      }
      records.numbers.push_back(rows.number(first));
      if (first >= std::ssize(rows.endings)) continue;
      std::vector<LineEnding> endings;
      for (std::int64_t line = first; line < end; ++line) endings.push_back(rows.ending(line));
      note_endings(std::move(endings), records);
    }
    copy_up_to(first);
    hold(rows, lines, first, count);
  }

  void hold(const NumberedRows& rows, const arrow::BinaryArray& lines, std::int64_t first,
            std::int64_t end) {
    for (std::int64_t line = first; line < end; ++line) {
      if (open_.first_line == 0) open_.first_line = rows.number(line);
      check_size(open_.text.size() + lines.value_length(line), open_.first_line);
      (open_.text += lines.GetView(line)) += '\n';
      open_.endings.push_back(rows.ending(line));
    }
  }

  void close_open(NumberedRows& records, TextColumn& texts) {
    texts.append(std::string_view(open_.text).substr(0, open_.text.size() - 1));
    records.numbers.push_back(open_.first_line);
    note_endings(std::move(open_.endings), records);
    open_ = {};
  }

  /// Of the last record's lines.
  static void note_endings(std::vector<LineEnding> endings, NumberedRows& records) {
    if (std::ranges::count(endings, LineEnding::kLf) == std::ssize(endings)) return;
    records.endings.resize(records.numbers.size(), LineEnding::kLf);
    records.endings.back() = endings.back();
    endings.pop_back();
    if (!endings.empty())
      records.inner_endings.emplace(records.numbers.size() - 1, std::move(endings));
  }

  void check_size(std::size_t bytes, std::int64_t first_line) const {
    if (bytes <= most_bytes_) return;
    fail(at_line(name_, first_line),
         fmt::format("a record starts here and is past {} bytes: make --record-start match the "
                     "first line of each, or raise --max-record-bytes",
                     most_bytes_));
  }

  std::string name_;
  std::unique_ptr<TableReader> lines_;
  Prepared start_;
  std::size_t most_bytes_;
  OpenRecord open_;
};

}  // namespace

std::unique_ptr<TableReader> read_records(InputFile& file, const ReadOptions& options,
                                          FileHead& head) {
  if (!options.record_start) return read_lines(file, options, head);
  return std::make_unique<RecordReader>(file, options, head, *options.record_start);
}

}  // namespace harrow::files
