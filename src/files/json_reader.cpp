#include "files/json_reader.hpp"

#include <arrow/extension/json.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "fields/text.hpp"
#include "files/errors.hpp"
#include "files/lines.hpp"
#include "files/plain_arrays.hpp"
#include "files/text_column.hpp"

namespace harrow::files {
namespace {

constexpr std::size_t kMostColumns = 10'000;
constexpr unsigned kAnyKind = ~0U;

struct JsonType {
  std::shared_ptr<arrow::DataType> type;
  unsigned kinds;  // that it can hold
};

/// The plainest type that loses nothing.
JsonType type_for(const JsonColumns::Column& column, const ReadOptions& options) {
  if (options.column && is_same_name(column.key, *options.column)) return {arrow::utf8(), kAnyKind};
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
  JsonReader(InputFile& file, const ReadOptions& options, JsonColumns& columns)
      : file_(file), lines_(file), objects_(file.name()), columns_(columns) {
    lines_.skip(options.skip_rows);
    while (columns.columns().empty() && load_lines()) {
      for (const auto& [line, number] : loaded_)
        columns.add(objects_.members(line, number), file.name());
      if (columns.columns().empty()) loaded_.clear();
    }
    arrow::FieldVector fields;
    for (const JsonColumns::Column& column : columns.columns()) {
      types_.push_back(type_for(column, options));
      fields.push_back(arrow::field(column.key, types_.back().type));
    }
    schema_ = arrow::schema(fields);
  }

  std::shared_ptr<arrow::Schema> schema() const override { return schema_; }

  std::optional<NumberedRows> next() override {
    if (!load_lines()) return {};
    std::vector<TextColumn> texts(types_.size());
    NumberedRows rows;
    for (; taken_ < loaded_.size() && rows.numbers.size() * texts.size() < kMostCellsInBatch;
         ++taken_) {
      const auto [line, number] = loaded_[taken_];
      append_object(line, number, rows.numbers.size(), texts);
      rows.numbers.push_back(number);
    }
    arrow::ArrayVector arrays;
    for (std::size_t i = 0; i < texts.size(); ++i) {
      const ArrayPointer text = std::move(texts[i]).finish(arrow::utf8());
      arrays.push_back(keeps_spelling(i) ? arrow::ExtensionType::WrapArray(types_[i].type, text)
                                         : cast(text, types_[i].type, columns_.columns()[i].key));
    }
    rows.batch = arrow::RecordBatch::Make(schema_, std::ssize(rows.numbers), arrays);
    return rows;
  }

 private:
  bool keeps_spelling(std::size_t column) const {
    return types_[column].type->id() == arrow::Type::EXTENSION;
  }

  /// Whether there are lines left that are not blank.
  bool load_lines() {
    if (taken_ < loaded_.size()) return true;
    loaded_.clear();
    taken_ = 0;
    while (loaded_.empty() && lines_.load()) {
      while (const auto line = lines_.next()) {
        if (!fields::trimmed(*line).empty()) loaded_.emplace_back(*line, lines_.count());
      }
    }
    return !loaded_.empty();
  }

  void append_object(std::string_view line, std::int64_t number, std::size_t row,
                     std::vector<TextColumn>& texts) {
    std::size_t place = SIZE_MAX;
    for (const JsonMember& member : objects_.members(line, number)) {
      if (member.kind == kJsonNull) continue;
      place = columns_.find(member.key, place + 1);
      if (place >= texts.size() || (member.kind & types_[place].kinds) == 0) {
        fail(at_line(file_.name(), number),
             "the first lines had no such value under '" + std::string(member.key) +
                 "', and they set a pipe's columns: give a file instead");
      }
      if (texts[place].size() > row) {
        fail(at_line(file_.name(), number),
             "it has the key '" + std::string(member.key) + "' twice");
      }
      texts[place].append(keeps_spelling(place) ? member.spelling : member.text);
    }
    for (TextColumn& text : texts) {
      if (text.size() == row) text.append_null();
    }
  }

  InputFile& file_;
  Lines lines_;
  JsonObjects objects_;
  const JsonColumns& columns_;
  std::vector<JsonType> types_;
  std::shared_ptr<arrow::Schema> schema_;
  std::vector<std::pair<std::string_view, std::int64_t>> loaded_;  // lines, and their numbers
  std::size_t taken_ = 0;
};

}  // namespace

void JsonColumns::survey(InputFile& file, const ReadOptions& options) {
  Lines lines(file);
  lines.skip(options.skip_rows);
  JsonObjects objects(file.name());
  while (lines.load()) {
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
                                             JsonColumns& columns) {
  return std::make_unique<JsonReader>(file, options, columns);
}

}  // namespace harrow::files
