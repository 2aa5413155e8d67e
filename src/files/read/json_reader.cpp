#include "files/read/json_reader.hpp"

#include <arrow/array/array_binary.h>
#include <arrow/extension/json.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "fields/text.hpp"
#include "files/io/errors.hpp"
#include "files/read/lines.hpp"
#include "files/values/plain_arrays.hpp"
#include "files/values/text_column.hpp"

namespace harrow::files {
namespace {

constexpr std::size_t kMostColumns = 10'000;
constexpr unsigned kAnyKind = ~0U;

struct JsonType {
  std::shared_ptr<arrow::DataType> type;
  unsigned kinds;  // that it can hold
};

bool is_matched(const JsonColumns::Column& column, const ReadOptions& options) {
  return std::ranges::any_of(options.columns,
                             [&](const auto& name) { return is_same_name(column.key, name); });
}

/// The plainest type that loses nothing.
JsonType type_for(const JsonColumns::Column& column, const ReadOptions& options) {
  if (is_matched(column, options) && (column.kinds & ~kJsonString) == 0)
    return {arrow::utf8(), kAnyKind};
  if (std::ranges::any_of(options.columns,
                          [&](const auto& path) { return is_within(path, column.key); }))
    return {arrow::extension::json(), kAnyKind};
  if (column.kinds == kJsonString) return {arrow::utf8(), kJsonString};
  if (column.kinds != kJsonNull && !options.keeps_json_spelling) {
    for (const JsonType& plain : {JsonType{arrow::boolean(), kJsonBoolean},
                                  JsonType{arrow::int64(), kJsonSmallInteger | kJsonLargeInteger},
                                  JsonType{arrow::float64(), kJsonSmallInteger | kJsonFloat}}) {
      if ((column.kinds & ~plain.kinds) == 0) return plain;
    }
  }
  return {arrow::extension::json(), kAnyKind};
}

class JsonReader final : public TableReader {
 public:
  JsonReader(InputFile& file, const ReadOptions& options, JsonColumns& columns, FileHead& head)
      : file_(file),
        lines_(file),
        objects_(file.name()),
        columns_(columns),
        use_(options.source_use),
        needs_every_key_(options.passes_columns_on && use_ != SourceUse::kAlone) {
    lines_.skip(options.skip_rows, use_ != SourceUse::kNone ? &head : nullptr);
    while (columns.columns().empty() && load_lines()) {
      for (const Line& line : loaded_) {
        if (!line.is_blank()) columns.add(objects_.members(line.text, line.number), file.name());
      }
      if (!columns.columns().empty()) break;
      for (const Line& line : std::exchange(loaded_, {})) head.text += line.text;
    }
    arrow::FieldVector fields;
    for (const JsonColumns::Column& column : columns.columns()) {
      types_.push_back(type_for(column, options));
      fields.push_back(arrow::field(column.key, types_.back().type));
    }
    schema_ = arrow::schema(fields);
    is_needed_ = needed_columns(options, schema_->field_names());
    for (const std::string& name : options.columns) {
      const std::vector<int> named = columns_named(*schema_, name);
      if (named.size() == 1 && !holds_text(*types_[named[0]].type))
        also_as_text_.push_back(named[0]);
    }
  }

  std::shared_ptr<arrow::Schema> schema() const override { return schema_; }

  std::optional<NumberedRows> next() override {
    if (!load_lines()) return {};
    // The last are for `also_as_text_`.
    std::vector<TextColumn> texts(types_.size() + also_as_text_.size());
    NumberedRows rows;
    if (use_ != SourceUse::kNone) rows.source.emplace().text.reserve(InputFile::kBatchBytes);
    for (; taken_ < loaded_.size() && rows.numbers.size() * texts.size() < kMostCellsInBatch;
         ++taken_) {
      const Line& line = loaded_[taken_];
      if (line.is_blank()) {
        if (rows.source) rows.source->text += line.text;
        continue;
      }
      append_object(line, rows.numbers.size(), texts);
      rows.numbers.push_back(line.number);
      if (rows.source) rows.source->add_row(line.text);
    }
    arrow::ArrayVector arrays;
    for (std::size_t i = 0; i < types_.size(); ++i) {
      const ArrayPointer text = std::move(texts[i]).finish(arrow::utf8());
      arrays.push_back(keeps_spelling(i) ? arrow::ExtensionType::WrapArray(types_[i].type, text)
                                         : cast(text, types_[i].type, columns_.columns()[i].key));
    }
    for (std::size_t next = types_.size(); const std::size_t place : also_as_text_)
      rows.columns_as_text.emplace(place, std::move(texts[next++]).finish(arrow::utf8()));
    rows.batch = arrow::RecordBatch::Make(schema_, std::ssize(rows.numbers), arrays);
    return rows;
  }

 private:
  struct Line {
    bool is_blank() const { return fields::trimmed(text).empty(); }

    std::string_view text;  // with its ending
    std::int64_t number;
  };

  bool keeps_spelling(std::size_t column) const {
    return types_[column].type->id() == arrow::Type::EXTENSION;
  }

  /// Whether there are lines left.
  bool load_lines() {
    if (taken_ < loaded_.size()) return true;
    loaded_.clear();
    taken_ = 0;
    if (!lines_.load()) return false;
    while (lines_.next()) loaded_.push_back({lines_.whole_line(), lines_.count()});
    return true;
  }

  void append_object(const Line& line, std::size_t row, std::vector<TextColumn>& texts) {
    std::size_t place = SIZE_MAX;
    for (const JsonMember& member : objects_.members(line.text, line.number)) {
      if (member.kind == kJsonNull) continue;
      place = columns_.find(member.key, place + 1);
      const bool fits = place < types_.size() && (member.kind & types_[place].kinds) != 0;
      if (!fits && needs_every_key_) {
        fail(at_line(file_.name(), line.number),
             "the first lines had no such value under '" + std::string(member.key) +
                 "', and they set a pipe's columns: give a file instead");
      }
      if (place >= types_.size() || !is_needed_[place]) continue;
      if (texts[place].size() > row) {
        fail(at_line(file_.name(), line.number),
             "it has the key '" + std::string(member.key) + "' twice");
      }
      texts[place].append(keeps_spelling(place) ? member.spelling : member.text);
      if (const auto also = std::ranges::find(also_as_text_, place); also != also_as_text_.end())
        texts[types_.size() + (also - also_as_text_.begin())].append(member.text);
    }
    for (TextColumn& text : texts) {
      if (text.size() == row) text.append_null();
    }
  }

  InputFile& file_;
  Lines lines_;
  JsonObjects objects_;
  const JsonColumns& columns_;
  SourceUse use_;
  bool needs_every_key_;
  std::vector<JsonType> types_;
  std::vector<bool> is_needed_;  // the others are null
  std::vector<std::size_t> also_as_text_;
  std::shared_ptr<arrow::Schema> schema_;
  std::vector<Line> loaded_;
  std::size_t taken_ = 0;
};

/// Each line is checked and left whole. So keys need no survey, and may be anything.
class WholeObjectReader final : public TableReader {
 public:
  WholeObjectReader(InputFile& file, const ReadOptions& options, FileHead& head)
      : lines_(read_lines(file, options, head)), objects_(file.name()) {}

  std::shared_ptr<arrow::Schema> schema() const override { return schema_; }

  std::optional<NumberedRows> next() override {
    std::optional<NumberedRows> rows = lines_->next();
    if (!rows) return {};
    const auto lines = std::static_pointer_cast<arrow::BinaryArray>(rows->batch->column(0));
    for (std::int64_t row = 0; row < lines->length(); ++row) {
      if (!fields::trimmed(lines->GetView(row)).empty())
        objects_.members(lines->GetView(row), rows->number(row));
    }
    const ArrayPointer objects = arrow::ExtensionType::WrapArray(
        schema_->field(0)->type(), cast(lines, arrow::utf8(), "line"));
    rows->batch = arrow::RecordBatch::Make(schema_, lines->length(), {objects});
    return rows;
  }

 private:
  std::unique_ptr<TableReader> lines_;
  JsonObjects objects_;
  std::shared_ptr<arrow::Schema> schema_ =
      arrow::schema({arrow::field("line", arrow::extension::json())});
};

}  // namespace

void JsonColumns::survey(InputFile& file, const ReadOptions& options) {
  Lines lines(file);
  lines.skip(options.skip_rows);
  JsonObjects objects(file.name());
  const auto is_known = [&](const std::string& key) { return places_.contains(key); };
  const bool may_stop = !options.passes_columns_on && !options.columns.empty();
  while (!(may_stop && std::ranges::all_of(options.columns, is_known)) && lines.load()) {
    while (const auto line = lines.next()) {
      if (!fields::trimmed(*line).empty()) add(objects.members(*line, lines.count()), file.name());
    }
  }
}

void JsonColumns::add(std::span<const JsonMember> object, const std::string& file_name) {
  std::size_t place = SIZE_MAX;
  for (const JsonMember& member : object) {
    place = find(member.key, place + 1);
    if (place == kMostColumns) {
      fail(file_name,
           "its keys are past the limit of 10,000: --input-format text reads it as lines");
    }
    if (place == columns_.size()) {
      columns_.push_back({std::string(member.key)});
      places_.emplace(member.key, place);
    }
    columns_[place].kinds |= member.kind;
  }
}

std::size_t JsonColumns::find(std::string_view key, std::size_t guess) const {
  if (guess < columns_.size() && columns_[guess].key == key) return guess;
  const auto found = places_.find(key);
  return found == places_.end() ? columns_.size() : found->second;
}

std::unique_ptr<TableReader> read_json_lines(InputFile& file, const ReadOptions& options,
                                             JsonColumns& columns, FileHead& head) {
  return std::make_unique<JsonReader>(file, options, columns, head);
}

std::unique_ptr<TableReader> read_whole_objects(InputFile& file, const ReadOptions& options,
                                                FileHead& head) {
  return std::make_unique<WholeObjectReader>(file, options, head);
}

}  // namespace harrow::files
