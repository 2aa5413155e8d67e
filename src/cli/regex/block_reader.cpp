// Lines are held back from the one on which the earliest open attempt starts. All before it are
// decided, and go out. A batch without a block goes out as it is, to be redacted on any thread. One
// with a block is redacted here, since the block's hits and the lines' own must be merged.
#include "cli/regex/block_reader.hpp"

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>
#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "base/plain_text.hpp"
#include "base/utf8.hpp"
#include "files/io/errors.hpp"
#include "files/values/text_column.hpp"

namespace harrow::cli {
namespace {

using Span = BlockRules::Span;

BlockRules compile_blocks(const RuleSet& rules) try {
  return {rules.set, rules.replacements};
} catch (const PatternError& error) {
  blame(rules.rules[error.pattern_index()], error);
}

std::string_view part_of(std::string_view text, std::uint32_t start, std::uint32_t end) {
  return text.substr(start, end - start);
}

}  // namespace

BlockReader::BlockReader(const Invocation& invocation, const RuleSet& rules,
                         files::InputTable& table)
    : invocation_(invocation), rules_(rules), table_(table), blocks_(compile_blocks(rules)) {}

std::optional<InputRows> BlockReader::next() try {
  while (true) {
    if (!ahead_) ahead_ = table_.next();
    const bool is_new_file = !ahead_ || !origin_.batch || ahead_->file_index != origin_.file_index;
    if (is_new_file && !lines_.empty())
      return release(lines_.size(), blocks_.hits_across_lines(text_));
    if (!ahead_) return {};
    if (is_new_file) text_.assign(blocks_.context(), '\n');
    hold(*ahead_);
    ahead_.reset();
    if (std::optional<InputRows> rows = release_closed_lines()) return rows;
  }
} catch (const RowLimitError& error) {
  blame_row(origin_.place(0) + " or after", error);
}

void BlockReader::hold(const files::SourcedRows& rows) {
  const std::int64_t first_number = rows.first_number - std::ssize(lines_);
  const auto& lines = static_cast<const arrow::BinaryArray&>(*rows.batch->column(0));
  for (std::int64_t row = 0; row < lines.length(); ++row) {
    const auto start = static_cast<std::uint32_t>(text_.size());
    text_ += lines.GetView(row);
    lines_.push_back({start, static_cast<std::uint32_t>(text_.size())});
    text_ += '\n';
    endings_.push_back(rows.ending(row));
  }
  origin_ = rows;
  origin_.first_number = first_number;
}

std::optional<InputRows> BlockReader::release_closed_lines() {
  const Hits attempts = blocks_.live_attempts(text_);
  if (attempts.empty()) return release(lines_.size(), {});
  const auto open =
      std::ranges::find(attempts, text_.size(), [](const auto& hit) { return hit.spans[0].end; });
  const bool has_open = open != attempts.end();
  Hits hits = blocks_.hits_across_lines(text_);
  std::size_t count = has_open ? line_at(open->spans[0].start) : lines_.size();
  for (const BlockRules::Hit& hit : hits | std::views::reverse) {
    const Span span = hit.spans[0];
    if (span.start < start_of(count) && span.end >= start_of(count)) count = line_at(span.start);
  }
  if (has_open && text_.size() - start_of(count) > invocation_.most_block_bytes) {
    files::fail(
        origin_.place(static_cast<std::int64_t>(count)),
        fmt::format("a block of the rule '{}' starts here and is still open after {} "
                    "bytes: bound the rule, or raise --max-block-bytes",
                    rules_.rules[open->rule].reported_name(), invocation_.most_block_bytes));
  }
  if (count == 0) return {};
  std::erase_if(hits, [&](const auto& hit) { return hit.spans[0].start >= start_of(count); });
  return release(count, std::move(hits));
}

InputRows BlockReader::release(std::size_t count, Hits hits) {
  InputRows rows{origin_};
  files::TextColumn texts;
  if (hits.empty()) {
    for (const Span line : std::span(lines_).first(count))
      texts.append(part_of(text_, line.start, line.end));
    rows.endings.assign(endings_.begin(), endings_.begin() + static_cast<std::ptrdiff_t>(count));
  } else {
    join(count, std::move(hits), rows, texts);
  }
  rows.batch =
      files::with_lines(*rows.batch, std::move(texts).finish(rows.batch->column(0)->type()));
  forget(count);
  return rows;
}

void BlockReader::join(std::size_t count, Hits hits, InputRows& rows,
                       files::TextColumn& texts) const {
  blocks_.add_hits_within(text_, std::span(lines_).first(count), hits);
  if (invocation_.report) rows.hits_in_lines = report(hits);
  const auto edits = blocks_.edits(text_, {start_of(0), start_of(count)}, hits);
  files::TextColumn redacted;
  rows.endings.clear();
  auto edit = edits.begin();
  for (std::size_t line = 0; line < count; ++line) {
    rows.numbers.push_back(rows.first_number + static_cast<std::int64_t>(line));
    const std::uint32_t start = lines_[line].start;
    std::uint32_t done = start;
    for (; edit != edits.end() && edit->stretch.start <= lines_[line].end; ++edit) {
      redacted.append_piece(part_of(text_, done, edit->stretch.start));
      redacted.append_piece(edit->replacement);
      done = edit->stretch.end;
      while (done > lines_[line].end && line + 1 < count) ++line;
    }
    const bool has_lost_ending = done > lines_[line].end;
    redacted.append(has_lost_ending ? "" : part_of(text_, done, lines_[line].end));
    texts.append(part_of(text_, start, lines_[line].end));
    rows.endings.push_back(has_lost_ending ? files::LineEnding::kNone : endings_[line]);
  }
  rows.redacted_lines = std::move(redacted).finish(rows.batch->column(0)->type());
}

std::vector<ReportedHit> BlockReader::report(const Hits& hits) const {
  std::vector<ReportedHit> reported;
  std::uint32_t counted_to = 0;
  std::int32_t start = 0;
  for (const BlockRules::Hit& hit : hits) {
    const Span span = hit.spans[0];
    const std::size_t line = line_at(span.start);
    if (counted_to < lines_[line].start) {
      counted_to = lines_[line].start;
      start = 0;
    }
    start += count_characters(part_of(text_, std::exchange(counted_to, span.start), span.start));
    reported.push_back({origin_.first_number + static_cast<std::int64_t>(line), hit.rule, start,
                        start + count_characters(part_of(text_, span.start, span.end))});
  }
  return reported;
}

void BlockReader::forget(std::size_t count) {
  const PlainText text{bytes_of(text_), static_cast<std::uint32_t>(text_.size())};
  std::uint32_t bytes = start_of(count);
  for (std::uint32_t i = 0; i < blocks_.context(); ++i)
    bytes -= character_before(text, bytes).length;
  text_.erase(0, bytes);
  const auto lines = static_cast<std::ptrdiff_t>(count);
  lines_.erase(lines_.begin(), lines_.begin() + lines);
  endings_.erase(endings_.begin(), endings_.begin() + lines);
  for (Span& line : lines_) line = {line.start - bytes, line.end - bytes};
  origin_.first_number += lines;
}

std::size_t BlockReader::line_at(std::uint32_t position) const {
  return std::ranges::lower_bound(lines_, position, {}, &Span::end) - lines_.begin();
}

std::uint32_t BlockReader::start_of(std::size_t line) const {
  return line < lines_.size() ? lines_[line].start : static_cast<std::uint32_t>(text_.size());
}

}  // namespace harrow::cli
