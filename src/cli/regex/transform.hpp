#pragma once

#include <optional>

#include "cli/regex/grep.hpp"
#include "cli/regex/redactor.hpp"
#include "files/write/table_writer.hpp"

namespace harrow::cli {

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
  bool has_selected = false;  // for grep
  std::int64_t unmatched_count = 0;
  std::int64_t first_unmatched_row = 0;
  std::size_t failures = 0;
};

/// Puts an invocation's operation to work on the rows of a table. Any thread may call it.
class Transform {
 public:
  Transform(const Invocation& invocation, Operation operation, const files::InputTable& table);
  /// `grep` and `redactor` must outlive it.
  Transform(const Invocation& invocation, const Grep& grep, bool is_coloured);
  Transform(const Invocation& invocation, const Redactor& redactor, const files::InputTable& table);

  const Targets& targets() const { return targets_; }
  /// For grep, the rows that are kept. Otherwise each result stands in its text column's place.
  Outcome apply(const InputRows& rows) const;
  /// The schema of a result, in which Enums list the values that they now have.
  std::shared_ptr<arrow::Schema> with_new_enums(std::shared_ptr<arrow::Schema> schema) const;
  /// The operation's own answer for each target.
  std::vector<Answer> evaluate(const files::SourcedRows& rows) const;

 private:
  Outcome searched(const InputRows& rows) const;
  Batch replaced(const files::SourcedRows& rows) const;
  Outcome rewritten(const InputRows& rows, const std::string& file, const Batch& batch) const;
  Batch with_source(const files::SourcedRows& rows, const std::string& file, Batch batch) const;
  Batch with_answers(const arrow::RecordBatch& batch, const std::vector<Answer>& answers) const;
  /// The place of a target's column, after the source's columns have gone in front.
  int output_column(const Target& target) const {
    return target.column() + (invocation_.with_file ? 1 : 0) + (invocation_.with_line ? 1 : 0);
  }

  const Invocation& invocation_;
  Operation operation_;
  const Grep* grep_ = nullptr;
  const Redactor* redactor_ = nullptr;
  bool is_coloured_ = false;
  Targets targets_;
};

}  // namespace harrow::cli
