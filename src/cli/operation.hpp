// What a command computes from a column, in Arrow C++'s terms.
#pragma once

#include <arrow/type_fwd.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cli/job.hpp"
#include "fields/exported.hpp"
#include "harrow/regex/grok.hpp"

namespace harrow::cli {

using ArrayPointer = std::shared_ptr<arrow::Array>;

struct Answer {
  /// The new columns. A lone one without a name takes the job's name for its result.
  std::vector<std::pair<std::string, ArrayPointer>> columns;
  /// Where the command makes fields: any array that is null in the rows without a match.
  ArrayPointer matches;
  /// The values that became null because they did not convert.
  std::size_t failures = 0;
  /// For a report: each row's list of `{rule, start, end}`.
  ArrayPointer hits;
};

using Operation = std::function<Answer(const Column&)>;

/// With the job's definitions.
Grok read_grok(const Job& job);
/// The job's pattern, with its grok references written out.
Pattern compile_pattern(const Job& job);
/// The job must outlive these.
Operation pattern_operation(const Job& job);
Operation rules_operation(const Job& job);

// Both ways without a copy.
void export_array(const arrow::Array& array, fields::Exported& exported);
ArrayPointer import_array(fields::Exported& exported);

/// For an `Array` or `Values`.
ArrayPointer to_arrow(const auto& result) {
  fields::Exported exported;
  result.export_to(exported.schema, exported.array);
  return import_array(exported);
}

}  // namespace harrow::cli
