#pragma once

#include <arrow/type_fwd.h>

#include <memory>
#include <string>

#include "cli/job.hpp"

namespace harrow::cli {

/// Applies a job's operation to batches of one schema.
class Transform {
 public:
  /// `source` names the input in errors.
  Transform(const Job& job, Pattern pattern, const arrow::Schema& schema,
            const std::string& source);

  /// For grep, the rows that are kept. Otherwise the result stands in the text column's place.
  std::shared_ptr<arrow::RecordBatch> apply(const std::shared_ptr<arrow::RecordBatch>& batch) const;
  /// How many rows grep would keep.
  std::int64_t count_kept(const arrow::RecordBatch& batch) const;

 private:
  Array run_operation(const Column& column) const;
  std::shared_ptr<arrow::Array> evaluate(const arrow::RecordBatch& batch) const;
  std::shared_ptr<arrow::BooleanArray> rows_to_keep(const arrow::RecordBatch& batch) const;

  const Job& job_;
  Pattern pattern_;
  Device device_;
  ExtractOptions extract_;
  int column_;
};

}  // namespace harrow::cli
