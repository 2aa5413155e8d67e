#include "cli/redactor.hpp"

#include <arrow/array.h>
#include <arrow/record_batch.h>
#include <fmt/core.h>

#include <algorithm>

#include "files/errors.hpp"
#include "files/notices.hpp"
#include "files/source_writer.hpp"
#include "files/table_metadata.hpp"
#include "files/text_column.hpp"

namespace harrow::cli {
namespace {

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

std::shared_ptr<arrow::BinaryArray> as_bytes(const ArrayPointer& texts) {
  return std::static_pointer_cast<arrow::BinaryArray>(files::cast(texts, arrow::binary(), "text"));
}

}  // namespace

Redactor::Redactor(const Job& job, const RuleSet& rules, const files::InputTable& table,
                   std::optional<int> column)
    : job_(job),
      rules_(rules),
      table_(table),
      column_(column),
      device_(parse_device(job.device)),
      schema_(table.schema()) {
  // Titles lie in no column, so a column's name does not spare them.
  const auto& pieces = table.head().pieces;
  const bool has_header = is_delimited(table.format()) && job.read.has_header && !pieces.empty();
  head_ = rewrite_head(table.head(), table.first_name(), [&](const auto& text, std::int64_t line) {
    return column && has_header && line == pieces.back().line ? text : redact_text(text, line);
  });
  if (column || table.head().has_bare_lines || !job.read.has_header) return;
  // A header's hits are known by now.
  const auto line = has_header ? std::nullopt : std::optional(kNoLine);
  schema_ =
      files::rewrite_schema(*schema_, [&](const auto& text) { return redact_text(text, line); });
}

void Redactor::add_hits(const Strings& strings, const auto& add) const {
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
}

ArrayPointer Redactor::redact(const ArrayPointer& strings) const {
  return to_arrow(on_column(strings, [&](const Column& text) {
    return rules_.set.redact(text, rules_.replacements, {}, device_);
  }));
}

/// Without a line, its hits are not reported.
std::string Redactor::redact_text(const std::string& text, std::optional<std::int64_t> line) {
  const ArrayPointer string = files::text_array(text);
  if (line && job_.report) {
    add_hits({string}, [&](std::size_t /*string*/, ReportedHit hit) {
      hit.line = *line;
      head_hits_.push_back(std::move(hit));
    });
  }
  return as_bytes(redact(string))->GetString(0);
}

/// A picture or a geometry may match by chance, and a replacement would break it.
void Redactor::refuse_hits_in_bytes(const JobRows& rows, const Strings& strings,
                                    const ArrayPointer& redacted, const std::string& column) const {
  if (column_ || job_.read.binary || arrow::is_string(redacted->type_id())) return;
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

void Redactor::notice_numbers(const JobRows& rows, const Strings& numbers) const {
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

ArrayPointer Redactor::redact_column(const JobRows& rows, int column,
                                     std::vector<ReportedHit>& hits) const {
  const std::string& name = schema_->field(column)->name();
  const bool is_whole_object = table_.head().has_bare_lines && table_.format() != Format::kText;
  files::StringRewriter rewriter{.rewrite = [&](const Strings& strings) {
    return naming_rows(rows, strings.row_of, [&] {
      ArrayPointer redacted = redact(strings.values);
      refuse_hits_in_bytes(rows, strings, redacted, name);
      return redacted;
    });
  }};
  if (!column_) rewriter.observe_numbers = [&](const Strings& n) { notice_numbers(rows, n); };
  if (job_.report) {
    rewriter.observe = [&](const Strings& strings, const ArrayPointer& redacted) {
      const auto texts = is_whole_object ? as_bytes(redacted) : nullptr;
      add_hits(strings, [&](std::size_t string, ReportedHit hit) {
        hit.line = rows.number(strings.row_of(static_cast<std::int64_t>(string)));
        hit.column = texts ? texts->GetString(strings.keys[string]) : name;
        hits.push_back(std::move(hit));
      });
    };
  }
  const ArrayPointer& values = rows.batch->column(column);
  const bool is_typed =
      column_ && table_.format() == Format::kJsonLines && !files::holds_json(*values->type());
  return rewrite_strings(is_typed ? text_to_match(rows, column) : values, rewriter, name);
}

Redactor::Redacted Redactor::apply(const JobRows& rows) const {
  std::vector<ReportedHit> hits = rows.hits_in_lines;
  arrow::FieldVector fields = schema_->fields();
  arrow::ArrayVector columns = rows.batch->columns();
  for (int i = 0; i < std::ssize(columns); ++i) {
    if (column_.value_or(i) != i) continue;
    columns[i] = i == 0 && rows.redacted_lines ? rows.redacted_lines : redact_column(rows, i, hits);
    if (column_) {
      fields[i] = fields[i]->WithType(columns[i]->type());
    } else if (!columns[i]->type()->Equals(fields[i]->type(), true)) {
      // Fields within it have new names.
      columns[i] = files::unwrap(columns[i]->View(fields[i]->type()), fields[i]->name());
    }
  }
  std::ranges::stable_sort(hits, {}, &ReportedHit::line);
  return {arrow::RecordBatch::Make(arrow::schema(fields), rows.batch->num_rows(), columns),
          report_of(rows.file, hits)};
}

Batch Redactor::head_report() const { return report_of(table_.first_name(), head_hits_); }

Batch Redactor::report_of(const std::string& file, const std::vector<ReportedHit>& hits) const {
  if (!job_.report) return nullptr;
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
  add(kFileColumn, files::text_array(file, hits.size()));
  add(kLineColumn, numbers_of<arrow::Int64Array>(hits, &ReportedHit::line));
  add("rule", std::move(rules).finish(arrow::utf8()));
  add("start", numbers_of<arrow::Int32Array>(hits, &ReportedHit::start));
  add("end", numbers_of<arrow::Int32Array>(hits, &ReportedHit::end));
  if (!column_ && table_.format() != Format::kText)
    add("column", std::move(names).finish(arrow::utf8()));
  return arrow::RecordBatch::Make(arrow::schema(fields), std::ssize(hits), columns);
}

}  // namespace harrow::cli
