// What a command computes from a column, in Arrow C++'s terms.
#pragma once

#include <arrow/type_fwd.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cli/regex/invocation.hpp"
#include "fields/exported.hpp"
#include "files/io/errors.hpp"
#include "files/read/input_table.hpp"
#include "files/values/plain_arrays.hpp"
#include "harrow/regex/grok.hpp"
#include "harrow/regex/pairs.hpp"

namespace harrow::cli {

using files::ArrayPointer;
using Batch = std::shared_ptr<arrow::RecordBatch>;

inline constexpr const char* kFileColumn = "source_file";
inline constexpr const char* kLineColumn = "source_line";

struct Answer {
  /// The new columns. A lone one without a name takes the invocation's name for its result.
  std::vector<std::pair<std::string, ArrayPointer>> columns;
  /// Where the command makes fields: any array that is null in the rows without a match.
  ArrayPointer matches;
  /// The values that became null because they did not convert.
  std::size_t failures = 0;
};

using Operation = std::function<Answer(const Column&)>;

/// With the invocation's definitions.
Grok read_grok(const Invocation& invocation);
/// With the invocation's dialect and flags, and with grok references written out.
Pattern compile_pattern(const Invocation& invocation, const std::string& text);
/// Tells the user if the pattern or its replacement looks written for another dialect.
void give_hints(const Invocation& invocation, const std::string& place, std::string_view pattern,
                std::span<const std::string> group_names, std::string_view replacement);
/// The invocation must outlive these.
Operation pattern_operation(const Invocation& invocation);
Operation classify_operation(const Invocation& invocation);
/// Its columns are `--keys`, or those that it finds: in all files, and in the first rows of a pipe.
Operation pairs_operation(const Invocation& invocation, const std::vector<files::InputPath>& inputs,
                          files::InputTable& table);

// Both ways without a copy.
void export_array(const arrow::Array& array, fields::Exported& exported);
ArrayPointer import_array(fields::Exported& exported);

/// For an `Array` or `Values`.
ArrayPointer to_arrow(const auto& result) {
  fields::Exported exported;
  result.export_to(exported.schema, exported.array);
  return import_array(exported);
}

/// Calls `work` with the array as a `Column`.
auto on_column(const ArrayPointer& array, const auto& work) {
  fields::Exported exported;
  export_array(*array, exported);
  return work(exported.column());
}

Answer answer_of(const FieldList& fields, const Records& records);
/// With the invocation's year and zone.
void set_types(const Invocation& invocation, FieldList& fields);

[[noreturn]] void blame_row(const std::string& place, const RowLimitError& error);

/// Calls `work`. An error about one value gets the place of its row, which `row_of` tells.
auto naming_rows(const files::SourcedRows& rows, const auto& row_of, const auto& work) {
  const auto place = [&](std::size_t i) {
    return rows.place(row_of(static_cast<std::int64_t>(i)));
  };
  try {
    return work();
  } catch (const UnknownKeyError& error) {
    files::fail(place(error.row()),
                std::string(error.problem()) +
                    ", and the first lines set a pipe's columns: give --keys, or a file");
  } catch (const ConversionError& error) {
    files::fail(place(error.row()),
                std::string(error.problem()) + " (--on-error null makes such values null)");
  } catch (const RowLimitError& error) {
    blame_row(place(error.row()), error);
  }
}

}  // namespace harrow::cli
