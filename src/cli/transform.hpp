#pragma once

#include "cli/operation.hpp"
#include "files/input_table.hpp"
#include "files/table_writer.hpp"

namespace harrow::cli {

/// What becomes of one batch of rows.
struct Outcome {
  std::shared_ptr<arrow::RecordBatch> result;
  std::shared_ptr<arrow::RecordBatch> unmatched;  // with --unmatched
  std::shared_ptr<arrow::RecordBatch> report;     // with --report
  files::Highlights highlights;
  std::int64_t unmatched_count = 0;
  std::int64_t first_unmatched_row = 0;
  std::size_t failures = 0;
};

/// Puts a job's operation to work on the rows of a table. Any thread may call it.
class Transform {
 public:
  /// `highlighted` is the pattern whose matches grep is to mark.
  Transform(const Job& job, Operation operation, const files::InputTable& table,
            std::optional<Pattern> highlighted = {});

  /// For grep, the rows that are kept. Otherwise the result stands in the text column's place.
  Outcome apply(const files::SourcedRows& rows) const;
  /// How many rows grep would keep.
  std::int64_t count_kept(const files::SourcedRows& rows) const;
  /// The operation's own answer.
  Answer evaluate(const files::SourcedRows& rows) const;

 private:
  std::shared_ptr<arrow::BooleanArray> rows_to_keep(const files::SourcedRows& rows) const;
  std::shared_ptr<arrow::RecordBatch> with_source(const files::SourcedRows& rows) const;
  std::shared_ptr<arrow::RecordBatch> with_answer(const arrow::RecordBatch& batch,
                                                  const Answer& answer) const;
  files::Highlights find_highlights(const arrow::RecordBatch& kept) const;

  const Job& job_;
  Operation operation_;
  std::optional<Pattern> highlighted_;
  int input_column_;
  int output_column_;  // the same one, after the source's columns have gone in front
};

}  // namespace harrow::cli
