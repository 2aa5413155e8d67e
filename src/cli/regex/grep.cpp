#include "cli/regex/grep.hpp"

#include <arrow/array.h>
#include <arrow/compute/api_vector.h>
#include <arrow/record_batch.h>

#include "base/utf8.hpp"
#include "files/values/text_column.hpp"

namespace harrow::cli {

Grep::Grep(const Invocation& invocation, const Searcher& searcher, const files::InputTable& table)
    : options_(invocation.grep), searcher_(searcher), targets_(choose_targets(invocation, table)) {
  if (options_.only_matching && (targets_.size() > 1 || targets_[0].field().is_nested())) {
    throw Error(
        "--only-matching takes one whole column: findall gives the matches of several, or of a "
        "nested field");
  }
}

Mask Grep::select(const InputRows& rows) const {
  if (rows.selected) return rows.selected;
  std::vector<std::shared_ptr<arrow::Buffer>> bits;
  for (const Target& target : targets_) {
    const ArrayPointer matches = naming_rows(rows, std::identity(), [&] {
      return on_column(target.text(rows), std::bind_front(&Searcher::contains, &searcher_));
    });
    bits.push_back(
        static_cast<const arrow::BooleanArray&>(*matches).values());  // zero under a null
  }
  return mask_of_any(bits, rows.batch->num_rows(), options_.invert);
}

std::vector<Searcher::Spans> Grep::spans(const files::SourcedRows& rows, const Mask& kept) const {
  // JSON is shown as it is spelt, which need not be the text that was matched.
  const ArrayPointer shown = targets_[0].text({{files::filter(rows.batch, kept)}});
  return on_column(shown, std::bind_front(&Searcher::spans, &searcher_));
}

files::SourcedRows Grep::only_matches(const files::SourcedRows& rows, const Mask& kept) const {
  const ArrayPointer all = files::without_dictionaries(targets_[0].text(rows), targets_[0].name());
  const auto texts = files::as_bytes(all);
  files::TextColumn selected;
  std::vector<std::int64_t> places;
  for (std::int64_t row = 0; row < texts->length() && !options_.invert; ++row) {
    if (!kept->Value(row)) continue;
    selected.append(texts->GetView(row));
    places.push_back(row);
  }
  const auto spans = on_column(std::move(selected).finish(arrow::binary()),
                               std::bind_front(&Searcher::spans, &searcher_));
  files::SourcedRows result{{}, rows.file, rows.file_index, rows.has_lines};
  files::TextColumn matches;
  std::vector<std::int64_t> sources;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const std::string_view text = texts->GetView(places[i]);
    std::size_t byte = 0;
    std::size_t character = 0;
    const auto byte_of = [&](std::size_t position) {
      for (; character < position; ++character) byte += decode(text, byte).length;
      return byte;
    };
    for (const auto& [start, end] : spans[i]) {
      if (start == end) continue;
      const std::size_t first = byte_of(start);
      matches.append(text.substr(first, byte_of(end) - first));
      sources.push_back(places[i]);
      result.numbers.push_back(rows.number(places[i]));
    }
  }
  const auto count = std::ssize(sources);
  const arrow::Int64Array indices(count, arrow::Buffer::FromVector(std::move(sources)));
  arrow::FieldVector fields;
  arrow::ArrayVector columns;
  const bool is_binary =
      arrow::is_binary(all->type_id()) || all->type_id() == arrow::Type::BINARY_VIEW;
  const ArrayPointer found = std::move(matches).finish(is_binary ? arrow::binary() : arrow::utf8());
  for (int i = 0; i < rows.batch->num_columns(); ++i) {
    const std::string& name = rows.batch->column_name(i);
    columns.push_back(
        i == targets_[0].column()
            ? found
            : files::unwrap(
                  arrow::compute::Take(*files::without_views(rows.batch->column(i), name), indices),
                  name));
    fields.push_back(rows.batch->schema()->field(i)->WithType(columns.back()->type()));
  }
  result.batch = arrow::RecordBatch::Make(arrow::schema(fields), count, columns);
  return result;
}

}  // namespace harrow::cli
