#include "cli/regex/explain.hpp"

#include <algorithm>

#include "cli/regex/transform.hpp"
#include "files/io/output_file.hpp"

namespace harrow::cli {
namespace {

/// Nothing else in this process matches, so the process's own counts are the run's.
void run_on_files(const Invocation& invocation, const Pattern& pattern,
                  const std::string& operation) {
  files::ReadOptions read = invocation.read;
  read.passes_columns_on = false;
  files::InputTable table(files::find_inputs(invocation.inputs), read);
  const auto run = [&](const Column& column) {
    pattern.rows_by_matcher(operation, column, parse_device(invocation.device));
    return Answer{};
  };
  const Transform transform(invocation, run, table);
  while (const std::optional<files::SourcedRows> rows = table.next()) transform.evaluate(*rows);
}

}  // namespace

void explain(const Invocation& invocation) {
  const Pattern pattern = compile_pattern(invocation, invocation.pattern);
  std::string operation = invocation.explained_operation;
  std::ranges::replace(operation, '-', '_');
  if (operation == "grep") operation = "contains";
  if (operation.empty()) operation = pattern.group_names().empty() ? "contains" : "extract";
  std::string text = pattern.explain(operation, parse_device(invocation.device));
  if (!invocation.inputs.empty()) {
    run_on_files(invocation, pattern, operation);
    text += tuning::describe(tuning::rows_by_matcher());
  }
  files::OutputFile output("-");
  output.write(text);
  output.commit();
}

}  // namespace harrow::cli
