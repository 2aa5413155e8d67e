#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "cli/operation.hpp"
#include "cli/rule_set.hpp"
#include "files/input_table.hpp"
#include "files/rewrite_strings.hpp"

namespace harrow::cli {

/// A row of the report. It never has the text that was hit.
struct ReportedHit {
  std::int64_t line;
  std::uint32_t rule;
  std::int32_t start;
  std::int32_t end;
  std::optional<std::string> column;
};

/// The rows that a job works on.
struct JobRows : files::SourcedRows {
  /// Lines that a block has joined are one row. They are redacted where they are joined, and so are
  /// the other lines of their batch.
  ArrayPointer redacted_lines;
  std::vector<ReportedHit> hits_in_lines;
};

/// Replaces what a job's rules match in one column of a table, or in every string that it has. Any
/// thread may call it.
class Redactor {
 public:
  struct Redacted {
    Batch batch;
    Batch report;  // if the job asks for one
  };

  /// The arguments must outlive it.
  Redactor(const Job& job, const RuleSet& rules, const files::InputTable& table,
           std::optional<int> column);

  /// The table's, with names, metadata and titles redacted.
  const std::shared_ptr<arrow::Schema>& schema() const { return schema_; }
  const files::FileHead& head() const { return head_; }
  /// The hits in those.
  Batch head_report() const;

  Redacted apply(const JobRows& rows) const;

 private:
  std::string redact_text(const std::string& text, std::optional<std::int64_t> line);
  ArrayPointer redact_column(const JobRows& rows, int column, std::vector<ReportedHit>& hits) const;
  ArrayPointer redact(const ArrayPointer& strings) const;
  void add_hits(const files::Strings& strings, const auto& add) const;
  void refuse_hits_in_bytes(const JobRows& rows, const files::Strings& strings,
                            const ArrayPointer& redacted, const std::string& column) const;
  void notice_numbers(const JobRows& rows, const files::Strings& numbers) const;
  Batch report_of(const std::string& file, const std::vector<ReportedHit>& hits) const;

  const Job& job_;
  const RuleSet& rules_;
  const files::InputTable& table_;
  std::optional<int> column_;
  Device device_;
  std::vector<ReportedHit> head_hits_;
  std::shared_ptr<arrow::Schema> schema_;
  files::FileHead head_;
  mutable std::atomic<bool> has_noticed_numbers_ = false;
};

}  // namespace harrow::cli
