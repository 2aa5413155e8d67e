#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "cli/regex/escaped_json.hpp"
#include "cli/regex/input_rows.hpp"
#include "cli/regex/operation.hpp"
#include "cli/regex/rule_set.hpp"
#include "cli/regex/target.hpp"
#include "files/read/input_table.hpp"
#include "files/values/rewrite_strings.hpp"

namespace harrow::cli {

/// Replaces what an invocation's rules match in some columns of a table, or in every string that it
/// has. Any thread may call it.
class Redactor {
 public:
  struct Redacted {
    Batch batch;
    Batch report;  // if the invocation asks for one
  };

  /// The arguments must outlive it.
  Redactor(const Invocation& invocation, const RuleSet& rules, const files::InputTable& table,
           Targets targets);

  const Targets& targets() const { return targets_; }
  /// The table's, with names, metadata and titles redacted.
  const std::shared_ptr<arrow::Schema>& schema() const { return schema_; }
  const files::FileHead& head() const { return head_; }
  /// The hits in those.
  Batch head_report() const;

  Redacted apply(const InputRows& rows) const;
  /// Also under the escapes of any JSON in them.
  ArrayPointer redact(const ArrayPointer& strings) const;
  /// A partition's folder, `key=value`, holds a value of the table.
  std::string redact_path(const std::string& path) const;

 private:
  std::string redact_text(const std::string& text, std::optional<std::int64_t> line);
  ArrayPointer redact_values(const InputRows& rows, const ArrayPointer& values,
                             const std::string& name, std::vector<ReportedHit>& hits) const;
  ArrayPointer redact_as_spelt(const ArrayPointer& strings) const;
  std::vector<HiddenHit> hidden_hits(const ArrayPointer& strings) const;
  using AddHit = std::function<void(std::size_t string, ReportedHit)>;
  void add_hits(const files::Strings& strings, const AddHit& add) const;
  void refuse_hits_across_cells(const InputRows& rows) const;
  std::optional<std::size_t> first_hit_across(const std::vector<std::string>& lines) const;
  void refuse_hits_in_bytes(const InputRows& rows, const files::Strings& strings,
                            const ArrayPointer& redacted, const std::string& column) const;
  void notice_numbers(const InputRows& rows, const files::Strings& numbers) const;
  Batch report_of(const std::string& file, const std::vector<ReportedHit>& hits) const;

  const Invocation& invocation_;
  const RuleSet& rules_;
  const files::InputTable& table_;
  Targets targets_;  // none for every string
  Device device_;
  std::vector<ReportedHit> head_hits_;
  std::shared_ptr<arrow::Schema> schema_;
  files::FileHead head_;
  bool are_cells_in_doubt_ = false;
  mutable std::atomic<bool> has_noticed_numbers_ = false;
};

}  // namespace harrow::cli
