#include "cli/regex/redactor.hpp"

#include <arrow/array.h>
#include <arrow/record_batch.h>
#include <arrow/util/uri.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/utf8.hpp"
#include "files/io/errors.hpp"
#include "files/io/notices.hpp"
#include "files/values/table_metadata.hpp"
#include "files/values/text_column.hpp"
#include "files/write/source_writer.hpp"

namespace harrow::cli {
namespace {

using files::as_bytes;
using files::Format;
using files::Strings;

/// A name or metadata of Parquet, Arrow or JSON has no line of its own.
constexpr std::int64_t kNoLine = 0;

template <class Array>
ArrayPointer numbers_of(const std::vector<ReportedHit>& hits, auto member) {
  std::vector<typename Array::value_type> values(hits.size());
  std::ranges::transform(hits, values.begin(), member);
  return std::make_shared<Array>(std::ssize(hits), arrow::Buffer::FromVector(std::move(values)));
}

[[noreturn]] void fail_for_doubt(const std::string& place) {
  files::fail(place,
              "a rule matches across cells, and the first line may be a title or the header of a "
              "single column: give --delimiter, or --column");
}

}  // namespace

Redactor::Redactor(const Invocation& invocation, const RuleSet& rules,
                   const files::InputTable& table, Targets targets)
    : invocation_(invocation),
      rules_(rules),
      table_(table),
      targets_(std::move(targets)),
      device_(parse_device(invocation.device)),
      schema_(table.schema()) {
  // Titles lie in no column, so a column's name does not spare them.
  const auto& pieces = table.head().pieces;
  const bool has_header =
      is_delimited(table.format()) && invocation.read.has_header && !pieces.empty();
  head_ = rewrite_head(table.head(), table.first_name(), [&](const auto& text, std::int64_t line) {
    return !targets_.empty() && has_header && line == pieces.back().line ? text
                                                                         : redact_text(text, line);
  });
  are_cells_in_doubt_ = table.head().may_be_one_column && targets_.empty();
  if (are_cells_in_doubt_) {
    const auto header =
        std::ranges::find(pieces, pieces.back().line, &files::FileHead::Piece::line);
    if (first_hit_across({table.head().text.substr(header->extent.start)}))
      fail_for_doubt(files::at_line(table.first_name(), header->line));
  }
  if (!targets_.empty() || table.head().has_bare_lines || !invocation.read.has_header) return;
  // A header's hits are known by now.
  const auto line = has_header ? std::nullopt : std::optional(kNoLine);
  schema_ =
      files::rewrite_schema(*schema_, [&](const auto& text) { return redact_text(text, line); });
}

void Redactor::add_hits(const Strings& strings, const AddHit& add) const {
  const Array lists =
      on_column(strings.values, [&](const Column& text) { return rules_.set.hits(text, device_); });
  const Array hits = lists.child(0);
  const Array rules = hits.child(0);
  const Array starts = hits.child(1);
  const Array ends = hits.child(2);
  for (std::size_t string = 0; string < lists.size(); ++string) {
    for (auto [hit, end] = lists.items(string); hit < end; ++hit) {
      add(string, ReportedHit{kNoLine, static_cast<std::uint32_t>(rules.integer(hit)),
                              starts.integer(hit), ends.integer(hit)});
    }
  }
  // A hit under escapes is reported as the whole of its JSON string.
  const std::vector<HiddenHit> hidden = hidden_hits(strings.values);
  const auto texts = hidden.empty() ? nullptr : as_bytes(strings.values);
  for (const HiddenHit& string : hidden) {
    const std::string_view text = texts->GetView(string.row);
    add_hits({files::text_array(string.value)}, [&](std::size_t /*only*/, ReportedHit hit) {
      hit.start = count_characters(text.substr(0, string.spelling.start));
      hit.end = count_characters(text.substr(0, string.spelling.end));
      add(string.row, std::move(hit));
    });
  }
}

std::vector<HiddenHit> Redactor::hidden_hits(const ArrayPointer& strings) const {
  return find_hidden_hits(strings, std::bind_front(&Redactor::redact_as_spelt, this),
                          std::bind_front(&Redactor::redact, this));
}

ArrayPointer Redactor::redact(const ArrayPointer& strings) const {
  return redact_as_spelt(without_hidden_hits(strings, hidden_hits(strings)));
}

std::string Redactor::redact_path(const std::string& path) const {
  if (!targets_.empty() || path.find('=') == std::string::npos) return path;
  const std::filesystem::path file(path);
  std::filesystem::path result;
  for (const std::string folder : file.parent_path()) {
    const std::size_t equals = folder.find('=');
    const std::string value = arrow::util::UriUnescape(folder.substr(equals + 1));
    const std::string redacted = as_bytes(redact(files::text_array(value)))->GetString(0);
    const bool stays = equals == std::string::npos || redacted == value;
    result /= stays ? folder : folder.substr(0, equals + 1) + redacted;
  }
  return result / file.filename();
}

/// If the file is one column after all, the rest of such a hit would stay in the next cell.
void Redactor::refuse_hits_across_cells(const InputRows& rows) const {
  const char delimiter = table_.head().dialect.delimiter;
  std::vector<std::string> lines(rows.batch->num_rows());
  for (int i = 0; i < table_.stored_columns(); ++i) {
    const auto cells = as_bytes(rows.batch->column(i));
    for (std::int64_t row = 0; row < cells->length(); ++row)
      lines[row] += std::string(i > 0 ? 1 : 0, delimiter) + cells->GetString(row);
  }
  if (const auto line = first_hit_across(lines))
    fail_for_doubt(rows.place(static_cast<std::int64_t>(*line)));
}

std::optional<std::size_t> Redactor::first_hit_across(const std::vector<std::string>& lines) const {
  const char delimiter = table_.head().dialect.delimiter;
  files::TextColumn texts;
  for (const std::string& line : lines) texts.append(line);
  const auto redacted = as_bytes(redact(std::move(texts).finish(arrow::utf8())));
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view after = redacted->GetView(static_cast<std::int64_t>(i));
    if (std::ranges::count(after, delimiter) < std::ranges::count(lines[i], delimiter)) return i;
  }
  return {};
}

ArrayPointer Redactor::redact_as_spelt(const ArrayPointer& strings) const {
  return to_arrow(on_column(strings, [&](const Column& text) {
    return rules_.set.redact(text, rules_.replacements, {}, device_);
  }));
}

/// Without a line, its hits are not reported.
std::string Redactor::redact_text(const std::string& text, std::optional<std::int64_t> line) {
  const ArrayPointer string = files::text_array(text);
  if (line && invocation_.report) {
    add_hits({string}, [&](std::size_t /*string*/, ReportedHit hit) {
      hit.line = *line;
      head_hits_.push_back(std::move(hit));
    });
  }
  return as_bytes(redact(string))->GetString(0);
}

/// A picture or a geometry may match by chance, and a replacement would break it.
void Redactor::refuse_hits_in_bytes(const InputRows& rows, const Strings& strings,
                                    const ArrayPointer& redacted, const std::string& column) const {
  if (!targets_.empty() || invocation_.read.binary || arrow::is_string(redacted->type_id())) return;
  const auto before = as_bytes(strings.values);
  const auto after = as_bytes(redacted);
  for (std::int64_t i = 0; i < before->length(); ++i) {
    if (before->IsNull(i) || before->GetView(i) == after->GetView(i) ||
        files::first_binary_byte(before->GetView(i)) == std::string_view::npos) {
      continue;
    }
    files::fail(rows.place(strings.row_of(i)),
                "a rule matches bytes that are not text in '" + column +
                    "': give --binary to replace those too, or --column to redact one column");
  }
}

void Redactor::notice_numbers(const InputRows& rows, const Strings& numbers) const {
  if (has_noticed_numbers_) return;
  add_hits({files::cast(numbers.values, arrow::utf8(), "numbers")},
           [&](std::size_t number, const ReportedHit& hit) {
             if (has_noticed_numbers_.exchange(true)) return;
             files::notify(rows.place(numbers.row_of(static_cast<std::int64_t>(number))),
                           fmt::format("the rule '{}' matches a number, and only strings are "
                                       "redacted: in JSON, --column takes that key's numbers too",
                                       rules_.rules[hit.rule].reported_name()));
           });
}

ArrayPointer Redactor::redact_values(const InputRows& rows, const ArrayPointer& values,
                                     const std::string& name,
                                     std::vector<ReportedHit>& hits) const {
  const bool is_whole_object = table_.head().has_bare_lines && table_.format() != Format::kText;
  files::StringRewriter rewriter{.rewrite = [&](const Strings& strings) {
    return naming_rows(rows, strings.row_of, [&] {
      ArrayPointer redacted = redact(strings.values);
      refuse_hits_in_bytes(rows, strings, redacted, name);
      return redacted;
    });
  }};
  if (targets_.empty())
    rewriter.observe_numbers = [&](const Strings& n) { notice_numbers(rows, n); };
  if (invocation_.report) {
    rewriter.observe = [&](const Strings& strings, const ArrayPointer& redacted) {
      const auto texts = is_whole_object ? as_bytes(redacted) : nullptr;
      add_hits(strings, [&](std::size_t string, ReportedHit hit) {
        hit.line = rows.number(strings.row_of(static_cast<std::int64_t>(string)));
        hit.column = texts ? texts->GetString(strings.keys[string]) : name;
        hits.push_back(std::move(hit));
      });
    };
  }
  return rewrite_strings(values, rewriter, name);
}

Redactor::Redacted Redactor::apply(const InputRows& rows) const {
  if (are_cells_in_doubt_) refuse_hits_across_cells(rows);
  std::vector<ReportedHit> hits = rows.hits_in_lines;
  arrow::FieldVector fields = schema_->fields();
  arrow::ArrayVector columns = rows.batch->columns();
  const auto redact_whole = [&](int i, const ArrayPointer& values, const std::string& name) {
    if (i > 0 || !rows.redacted_lines) return redact_values(rows, values, name, hits);
    return without_hidden_hits(rows.redacted_lines, hidden_hits(rows.redacted_lines));
  };
  for (const Target& target : targets_) {
    const int i = target.column();
    columns[i] = target.changed(rows, columns[i], [&](const auto& values, const auto& text) {
      const bool is_typed =
          table_.format() == Format::kJsonLines && !files::holds_json(*values->type());
      return redact_whole(i, is_typed ? text : values, target.name());
    });
    fields[i] = fields[i]->WithType(columns[i]->type());
  }
  for (int i = 0; i < std::ssize(columns) && targets_.empty(); ++i) {
    columns[i] = redact_whole(i, columns[i], fields[i]->name());
    // Fields within it may have new names.
    if (!columns[i]->type()->Equals(fields[i]->type(), true))
      columns[i] = files::unwrap(columns[i]->View(fields[i]->type()), fields[i]->name());
  }
  std::ranges::stable_sort(hits, {}, &ReportedHit::line);
  return {arrow::RecordBatch::Make(arrow::schema(fields), rows.batch->num_rows(), columns),
          report_of(rows.file, hits)};
}

Batch Redactor::head_report() const { return report_of(table_.first_name(), head_hits_); }

Batch Redactor::report_of(const std::string& file, const std::vector<ReportedHit>& hits) const {
  if (!invocation_.report) return nullptr;
  files::TextColumn rules;
  files::TextColumn names;
  for (const ReportedHit& hit : hits) {
    rules.append(rules_.rules[hit.rule].reported_name());
    if (hit.column) {
      names.append(*hit.column);
    } else {
      names.append_null();
    }
  }
  arrow::FieldVector fields;
  arrow::ArrayVector columns;
  const auto add = [&](const char* name, const ArrayPointer& column) {
    fields.push_back(arrow::field(name, column->type()));
    columns.push_back(column);
  };
  add(kFileColumn, files::text_array(redact_path(file), hits.size()));
  add(kLineColumn, numbers_of<arrow::Int64Array>(hits, &ReportedHit::line));
  add("rule", std::move(rules).finish(arrow::utf8()));
  add("start", numbers_of<arrow::Int32Array>(hits, &ReportedHit::start));
  add("end", numbers_of<arrow::Int32Array>(hits, &ReportedHit::end));
  if (targets_.size() != 1 && table_.format() != Format::kText)
    add("column", std::move(names).finish(arrow::utf8()));
  return arrow::RecordBatch::Make(arrow::schema(fields), std::ssize(hits), columns);
}

}  // namespace harrow::cli
