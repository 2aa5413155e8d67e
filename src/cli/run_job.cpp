#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <fmt/core.h>

#include <algorithm>

#include "cli/job.hpp"
#include "cli/transform.hpp"
#include "files/errors.hpp"
#include "files/table_reader.hpp"
#include "files/table_writer.hpp"

namespace harrow::cli {
namespace {

using files::OutputFile;

constexpr int kNothingSelected = 1;

/// One input file, ready to be worked through.
struct Input {
  Input(const Job& job, const Pattern& pattern, const std::string& path)
      : file(path),
        reader(open_table(file, job.binary ? Encoding::kBinary : Encoding::kUtf8)),
        transform(job, pattern, *reader->schema(), file.name()) {}

  /// The result for no rows. It shows a bad group or template before any row is read or written.
  std::shared_ptr<arrow::Schema> result_schema() const {
    return transform
        .apply(files::unwrap(arrow::RecordBatch::MakeEmpty(reader->schema()), file.name()))
        ->schema();
  }

  files::InputFile file;
  std::unique_ptr<files::TableReader> reader;
  Transform transform;
};

std::vector<std::string> input_paths(const Job& job) {
  return job.inputs.empty() ? std::vector<std::string>{"-"} : job.inputs;
}

/// Returns the number of rows counted.
std::int64_t write_counts(const Job& job, const Pattern& pattern, OutputFile& output) {
  if (files::format_of_path(job.output) != files::Format::kText) {
    files::fail(job.output, "-c writes plain text, not the format that this name promises");
  }
  std::int64_t total = 0;
  for (const std::string& path : input_paths(job)) {
    const Input input(job, pattern, path);
    std::int64_t count = 0;
    while (const auto batch = input.reader->next()) count += input.transform.count_kept(*batch);
    output.write(
        fmt::format("{}{}\n", job.inputs.size() > 1 ? regex::printable(path) + ":" : "", count));
    total += count;
  }
  return total;
}

/// Returns the number of rows written.
std::int64_t write_results(const Job& job, const Pattern& pattern, OutputFile& output) {
  const files::WriteOptions options{
      .format = job.format ? files::parse_format(*job.format) : files::format_of_path(job.output),
      .always_header = job.command == Command::kExtract,
      .guard_formulas = job.excel};
  std::unique_ptr<files::TableWriter> writer;
  std::shared_ptr<arrow::Schema> schema;
  std::int64_t rows = 0;
  for (const std::string& path : input_paths(job)) {
    const Input input(job, pattern, path);
    if (output.is_same_file(input.file.descriptor())) {
      files::fail(input.file.name(), "it is also the output: -o FILE can replace a file safely");
    }
    if (!writer) writer = make_writer(output, schema = input.result_schema(), options);
    if (!input.result_schema()->Equals(*schema)) {
      files::fail(input.file.name(), "its columns differ from those of the first file");
    }
    while (const auto batch = input.reader->next()) {
      const auto result = input.transform.apply(batch);
      if (!result->schema()->Equals(*schema)) {
        files::fail(input.file.name(),
                    "the result of one batch of rows is past the limit of 2 GiB");
      }
      writer->write(*result);
      rows += result->num_rows();
    }
  }
  writer->finish();
  return rows;
}

std::string explanation(const Job& job, const Pattern& pattern) {
  std::string operation = job.explained_operation;
  std::ranges::replace(operation, '-', '_');
  if (operation == "grep") operation = "contains";
  if (operation.empty()) operation = pattern.group_names().empty() ? "contains" : "extract";
  return pattern.explain(operation, parse_device(job.device));
}

}  // namespace

int run_job(const Job& job) {
  set_threads(job.threads);
  const Pattern pattern(job.pattern, job.flags, job.limits);
  OutputFile output(job.output);
  std::int64_t rows = 0;
  if (job.command == Command::kExplain) {
    output.write(explanation(job, pattern));
  } else {
    rows =
        job.count_only ? write_counts(job, pattern, output) : write_results(job, pattern, output);
  }
  output.commit();
  return job.command == Command::kGrep && rows == 0 ? kNothingSelected : 0;
}

}  // namespace harrow::cli
