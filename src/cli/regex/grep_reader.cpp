#include "cli/regex/grep_reader.hpp"

#include <arrow/array.h>
#include <arrow/record_batch.h>
#include <arrow/util/bit_util.h>

namespace harrow::cli {

GrepReader::GrepReader(const GrepOptions& options, const Grep& grep, files::InputTable& table,
                       bool has_separators)
    : options_(options),
      grep_(grep),
      table_(table),
      has_separators_(has_separators),
      most_rows_(std::min(options.most_rows.value_or(SIZE_MAX),
                          options.summary > Summary::kCounts ? 1 : SIZE_MAX)) {}

std::optional<InputRows> GrepReader::next() {
  std::optional<files::SourcedRows> read = most_rows_ > 0 ? table_.next() : std::nullopt;
  if (!read) return {};
  InputRows rows{std::move(*read)};
  if (std::exchange(file_, rows.file_index) != rows.file_index) {
    rows_selected_ = rows_still_after_ = 0;
    follows_gap_ = true;
    held_.clear();
  }
  if (options_.has_context() && !(table_.format() == files::Format::kText && rows.has_lines))
    files::fail(rows.file, "context is for lines of text, and this is a table");
  rows.selected = first_selected(grep_.select(rows));
  if (options_.has_context()) rows = with_context(rows, rows.selected);
  if (rows_selected_ == most_rows_ && rows_still_after_ == 0) table_.skip_file();
  return rows;
}

Mask GrepReader::first_selected(const Mask& selected) {
  if (most_rows_ == SIZE_MAX) return selected;
  Mask first = mask_of_any({}, selected->length());
  for (std::int64_t row = 0; row < selected->length() && rows_selected_ < most_rows_; ++row) {
    if (!selected->Value(row)) continue;
    arrow::bit_util::SetBit(first->values()->mutable_data(), row);
    ++rows_selected_;
  }
  return first;
}

GrepReader::Line GrepReader::line_of(const files::SourcedRows& rows, std::int64_t row) {
  const auto& lines = static_cast<const arrow::BinaryArray&>(*rows.batch->column(0));
  Line line{lines.GetString(row), rows.number(row), rows.ending(row)};
  if (rows.inner_endings.contains(row)) line.inner_endings = rows.inner_endings.at(row);
  return line;
}

void GrepReader::append(Line line, InputRows& rows, files::TextColumn& texts) {
  if (!line.inner_endings.empty())
    rows.inner_endings.emplace(texts.size(), std::move(line.inner_endings));
  texts.append(line.text);
  rows.numbers.push_back(line.number);
  rows.endings.push_back(line.ending);
}

InputRows GrepReader::with_context(const InputRows& rows, const Mask& selected) {
  InputRows shown{{{}, rows.file, rows.file_index, true, rows.file_bytes_read}};
  files::TextColumn texts;
  const std::size_t before = options_.before.value_or(0);
  std::int64_t done = 0;
  // Leaves in `held_` what could be the context of a row at `end`.
  const auto hold_rows_before = [&](std::int64_t end) {
    const std::size_t unwritten = held_.size() + (end - done);
    follows_gap_ = follows_gap_ || unwritten > before;
    for (done = end - static_cast<std::int64_t>(std::min<std::size_t>(end - done, before));
         done < end; ++done) {
      held_.push_back(line_of(rows, done));
    }
    while (held_.size() > before) held_.pop_front();
  };
  for (std::int64_t row = 0; row < rows.batch->num_rows(); ++row) {
    if (selected->Value(row)) {
      hold_rows_before(row);
      if (has_separators_ && has_written_ && follows_gap_)
        append({"--", 0, files::LineEnding::kLf}, shown, texts);
      for (Line& line : std::exchange(held_, {})) append(std::move(line), shown, texts);
      has_written_ = true;
      follows_gap_ = false;
      rows_still_after_ = options_.after.value_or(0);
    } else if (rows_still_after_ == 0) {
      continue;
    } else {
      --rows_still_after_;
    }
    append(line_of(rows, row), shown, texts);
    done = row + 1;
  }
  hold_rows_before(rows.batch->num_rows());
  shown.batch =
      files::with_lines(*rows.batch, std::move(texts).finish(rows.batch->column(0)->type()));
  shown.selected = mask_of_any({}, shown.batch->num_rows(), true);
  return shown;
}

}  // namespace harrow::cli
