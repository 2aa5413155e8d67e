// Rows are copied from the text that they were read from. Only a row in which a value has changed
// is parsed again, to find the place of that value, and the new one is spelt as the old one was.
#include "files/write/source_writer.hpp"

#include <arrow/array.h>
#include <arrow/record_batch.h>
#include <arrow/util/bit_run_reader.h>

#include <algorithm>

#include "files/io/errors.hpp"
#include "files/values/json_strings.hpp"
#include "files/values/plain_arrays.hpp"

namespace harrow::files {
namespace {

/// A copy of a text in which some parts are replaced, from left to right.
class Splice {
 public:
  Splice(std::string_view text, std::string& to) : rest_(text), to_(to) {}

  /// Returns where to append what takes its place.
  std::string& cut(std::string_view part) {
    to_ += rest_.substr(0, part.data() - rest_.data());
    rest_ = {part.data() + part.size(), rest_.data() + rest_.size()};
    return to_;
  }
  void finish() { to_ += rest_; }

 private:
  std::string_view rest_;
  std::string& to_;
};

std::string respelt(const CsvCell& cell, std::string_view value, const CsvDialect& dialect,
                    const auto& place) {
  std::optional<std::string> spelling = cell.respelt(value, dialect);
  if (spelling) return std::move(*spelling);
  fail(place(), "a new value holds a delimiter or a line break, which needs --quote or --escape");
}

const arrow::BinaryArray& texts_of(const ArrayPointer& column) {
  return static_cast<const arrow::BinaryArray&>(*storage_of(column));
}

/// One batch on its way back to text.
class Respelling {
 public:
  Respelling(const FileHead& head, const SourcedRows& rows, const arrow::RecordBatch& values)
      : head_(head), rows_(rows), values_(values), objects_(rows.file) {
    for (int i = 0; i < rows.batch->num_columns(); ++i) {
      if (values.column_data(i) == rows.batch->column_data(i)) continue;
      changes_.push_back({i, texts_of(rows.batch->column(i)), texts_of(values.column(i))});
    }
  }

  std::string text(const arrow::BooleanArray* kept, bool keeps_blank_lines) && {
    const std::int64_t count = values_.num_rows();
    if (kept == nullptr || keeps_blank_lines) {
      text_.reserve(rows_.source ? rows_.source->text.size()
                                 : lines_.total_values_length() + count);
      for (std::int64_t row = 0; row <= count; ++row) {
        append_blank_lines_before(row);
        if (row < count && (kept == nullptr || kept->Value(row))) append_rows(row, row + 1);
      }
    } else if (count > 0) {
      arrow::internal::VisitSetBitRunsVoid(
          kept->values(), kept->offset(), count,
          [&](std::int64_t first, std::int64_t length) { append_rows(first, first + length); });
    }
    return std::move(text_);
  }

 private:
  struct Change {
    bool is_in(std::int64_t row) const {
      return before.IsValid(row) && before.GetView(row) != after.GetView(row);
    }

    int column;
    const arrow::BinaryArray& before;
    const arrow::BinaryArray& after;
  };

  void append_blank_lines_before(std::int64_t row) {
    if (!rows_.source) return;
    const auto& [text, extents] = *rows_.source;
    const std::size_t start = row == 0 ? 0 : extents[row - 1].end;
    const std::size_t end = row < std::ssize(extents) ? extents[row].start : text.size();
    text_.append(text, start, end - start);
  }

  void append_rows(std::int64_t first, std::int64_t end) {
    for (std::int64_t row = first; row < end; ++row) {
      if (head_.has_bare_lines) {
        append_lines(row);
        text_ += spelling_of(rows_.ending(row));
      } else if (rows_.source) {
        append_record(*rows_.source, row);
      } else {
        append_foreign_cells(row);
      }
    }
  }

  /// A record that has gained lines ends those as it did its last.
  void append_lines(std::int64_t row) {
    std::string_view rest = lines_.GetView(row);
    if (const auto inner = rows_.inner_endings.find(row); inner != rows_.inner_endings.end()) {
      const std::vector<LineEnding>& endings = inner->second;
      for (std::size_t line = 0, end = 0; (end = rest.find('\n')) != std::string_view::npos;
           ++line) {
        text_ += rest.substr(0, end);
        text_ += spelling_of(endings[std::min(line, endings.size() - 1)]);
        rest.remove_prefix(end + 1);
      }
    }
    text_ += rest;
  }

  void append_record(const SourceText& source, std::int64_t row) {
    const Extent extent = source.rows[row];
    const auto record =
        std::string_view(source.text).substr(extent.start, extent.end - extent.start);
    Splice splice(record, text_);
    if (std::ranges::any_of(changes_, [row](const Change& change) { return change.is_in(row); })) {
      if (head_.format == Format::kJsonLines) {
        splice_members(record, row, splice);
      } else {
        splice_cells(record, row, splice);
      }
    }
    splice.finish();
  }

  void splice_cells(std::string_view record, std::int64_t row, Splice& splice) {
    record_.read(record, head_.dialect, true);
    for (const Change& change : changes_) {
      if (!change.is_in(row)) continue;
      const CsvCell& cell = record_.cells[change.column];
      splice.cut(cell.text) +=
          respelt(cell, change.after.GetView(row), head_.dialect, [&] { return rows_.place(row); });
    }
  }

  void splice_members(std::string_view object, std::int64_t row, Splice& splice) {
    for (const JsonMember& member : objects_.members(object, rows_.number(row))) {
      for (const Change& change : changes_) {
        const arrow::Field& field = *rows_.batch->schema()->field(change.column);
        if (member.kind == kJsonNull || member.key != field.name() || !change.is_in(row)) continue;
        if (holds_json(*field.type())) {
          splice.cut(member.spelling) += change.after.GetView(row);
        } else {
          append_json_in_place_of(member.spelling, change.after.GetView(row),
                                  splice.cut(member.spelling));
        }
      }
    }
  }

  /// A row of a later file, which has another dialect or its columns in another order.
  void append_foreign_cells(std::int64_t row) {
    for (int i = 0; i < values_.num_columns(); ++i) {
      if (i > 0) text_ += head_.dialect.delimiter;
      const arrow::BinaryArray& column = texts_of(values_.column(i));
      if (column.IsNull(row)) continue;
      text_ += respelt({}, column.GetView(row), head_.dialect, [&] { return rows_.place(row); });
    }
    text_ += head_.text.ends_with("\r\n") ? "\r\n" : "\n";
  }

  const FileHead& head_;
  const SourcedRows& rows_;
  const arrow::RecordBatch& values_;
  const arrow::BinaryArray& lines_ = texts_of(values_.column(0));
  std::vector<Change> changes_;
  CsvRecord record_;
  JsonObjects objects_;
  std::string text_;
};

}  // namespace

SourceWriter::SourceWriter(OutputFile& file, FileHead head, Selection selection,
                           Compression compression)
    : file_(file), head_(std::move(head)), selection_(selection), compression_(compression) {
  // Skipped lines are titles only above a header.
  if (selection != Selection::kAll && !is_delimited(head_.format)) head_.text.clear();
}

TableWriter::PendingWrite SourceWriter::prepare(const SourcedRows& rows,
                                                const arrow::RecordBatch& values,
                                                const arrow::BooleanArray* kept) {
  std::string text = Respelling(head_, rows, values).text(kept, selection_ != Selection::kMatching);
  if (text.empty()) return [] {};
  return [this, encoded = encode(std::move(text)), file = rows.file_index] {
    start();
    if (std::exchange(last_file_, file).value_or(head_.file_index) != file) end_line();
    write(encoded);
  };
}

void SourceWriter::finish() {
  if (selection_ == Selection::kAll || !head_.text.empty()) start();
  // As grep does.
  if (selection_ != Selection::kAll && head_.has_bare_lines && last_written_ != '\r') end_line();
  // A compressed file needs one member even if it holds nothing.
  if (!last_file_) write(encode(""));
}

SourceWriter::Encoded SourceWriter::encode(std::string text) const {
  Encoded encoded;
  if (!text.empty()) encoded.last = text.back();
  if (const std::size_t feed = text.rfind('\n'); feed != std::string::npos)
    encoded.ending = feed > 0 && text[feed - 1] == '\r' ? LineEnding::kCrLf : LineEnding::kLf;
  if (!head_.encoding.empty()) text = encoded_from_utf8(text, head_.encoding, file_.name());
  const bool is_plain = compression_ == Compression::kNone;
  encoded.bytes = is_plain ? std::move(text) : compressed(text, compression_, file_.name());
  return encoded;
}

void SourceWriter::write(const Encoded& encoded) {
  file_.write(encoded.bytes);
  last_written_ = encoded.last.value_or(last_written_);
  ending_ = encoded.ending.value_or(ending_);
}

void SourceWriter::start() {
  if (std::exchange(has_started_, true)) return;
  for (std::size_t i = 0; i < head_.byte_order_marks; ++i)
    file_.write(encode(std::string(kUtf8Mark)).bytes);
  if (!head_.text.empty()) write(encode(head_.text));
}

void SourceWriter::end_line() {
  if (last_written_ == '\n') return;
  write(encode(std::string(last_written_ == '\r' ? "\n" : spelling_of(ending_))));
}

FileHead rewrite_head(const FileHead& head, const std::string& file_name,
                      const std::function<std::string(const std::string&, std::int64_t)>& rewrite) {
  FileHead rewritten = head;
  rewritten.text.clear();
  rewritten.pieces.clear();
  Splice splice(head.text, rewritten.text);
  for (const auto& [extent, line, is_cell, is_quoted] : head.pieces) {
    const CsvCell cell{std::string_view(head.text).substr(extent.start, extent.end - extent.start),
                       is_quoted};
    const std::string before = is_cell ? cell.value(head.dialect) : std::string(cell.text);
    const std::string after = rewrite(before, line);
    if (after == before) continue;
    splice.cut(cell.text) +=
        is_cell ? respelt(cell, after, head.dialect, [&] { return file_name; }) : after;
  }
  splice.finish();
  return rewritten;
}

}  // namespace harrow::files
