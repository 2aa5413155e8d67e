#pragma once

#include <optional>

#include "cli/regex/redactor.hpp"
#include "files/write/table_writer.hpp"

namespace harrow::cli {

using Mask = std::shared_ptr<arrow::BooleanArray>;

/// Some rows of a batch.
struct Selected {
  std::int64_t count() const;

  Batch batch;
  Mask kept;  // without it, all
};

/// What becomes of one batch of rows.
struct Outcome {
  Selected result;
  Selected unmatched;  // with --unmatched
  Selected report;     // with --report
  files::Highlights highlights;
  std::int64_t unmatched_count = 0;
  std::int64_t first_unmatched_row = 0;
  std::size_t failures = 0;
};

/// The column that `--column` names, or else the table's only one of text.
int choose_column(const Invocation& invocation, const files::InputTable& table);

/// Puts an invocation's operation to work on the rows of a table. Any thread may call it.
class Transform {
 public:
  /// `highlighted` is the pattern whose matches grep is to mark.
  Transform(const Invocation& invocation, Operation operation, const files::InputTable& table,
            std::optional<Pattern> highlighted = {});
  /// For redact. The redactor must outlive it.
  Transform(const Invocation& invocation, const Redactor& redactor, const files::InputTable& table);

  /// For grep, the rows that are kept. Otherwise the result stands in the text column's place.
  Outcome apply(const InputRows& rows) const;
  /// The schema of a result, in which Enums list the values that they now have.
  std::shared_ptr<arrow::Schema> with_new_enums(const std::shared_ptr<arrow::Schema>& schema) const;
  /// How many rows grep would keep.
  std::int64_t count_kept(const files::SourcedRows& rows) const;
  /// The operation's own answer.
  Answer evaluate(const files::SourcedRows& rows) const;

 private:
  Mask rows_to_keep(const files::SourcedRows& rows) const;
  ArrayPointer replaced(const files::SourcedRows& rows) const;
  Outcome redacted(const InputRows& rows) const;
  Batch with_source(const files::SourcedRows& rows, const std::string& file, Batch batch) const;
  Batch with_answer(const arrow::RecordBatch& batch, const Answer& answer) const;
  files::Highlights find_highlights(const files::SourcedRows& rows, const Mask& kept) const;
  /// The place of the text column, after the source's columns have gone in front.
  int output_column() const {
    return column_ + (invocation_.with_file ? 1 : 0) + (invocation_.with_line ? 1 : 0);
  }

  const Invocation& invocation_;
  Operation operation_;
  const Redactor* redactor_ = nullptr;
  std::optional<Pattern> highlighted_;
  int column_ = 0;
};

}  // namespace harrow::cli
