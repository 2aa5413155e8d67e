#include "cli/explain.hpp"

#include <algorithm>

#include "cli/transform.hpp"
#include "files/output_file.hpp"
#include "regex/dispatch/row_tally.hpp"

namespace harrow::cli {
namespace {

/// Nothing else in this process matches, so the process's own counts are the run's.
void run_on_files(const Job& job, const Pattern& pattern, const std::string& operation) {
  files::ReadOptions read = job.read;
  read.passes_columns_on = false;
  files::InputTable table(files::find_inputs(job.inputs), read);
  const auto run = [&](const Column& column) {
    pattern.rows_by_matcher(operation, column, parse_device(job.device));
    return Answer{};
  };
  const Transform transform(job, run, table);
  while (const std::optional<files::SourcedRows> rows = table.next()) transform.evaluate(*rows);
}

}  // namespace

void explain(const Job& job) {
  const Pattern pattern = compile_pattern(job);
  std::string operation = job.explained_operation;
  std::ranges::replace(operation, '-', '_');
  if (operation == "grep") operation = "contains";
  if (operation.empty()) operation = pattern.group_names().empty() ? "contains" : "extract";
  std::string text = pattern.explain(operation, parse_device(job.device));
  if (!job.inputs.empty()) {
    run_on_files(job, pattern, operation);
    text += regex::describe(tuning::rows_by_matcher());
  }
  files::OutputFile output("-");
  output.write(text);
  output.commit();
}

}  // namespace harrow::cli
