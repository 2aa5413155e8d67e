#include <arrow/record_batch.h>
#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <list>

#include "cli/explain.hpp"
#include "cli/in_order.hpp"
#include "cli/job.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "cli/transform.hpp"
#include "files/errors.hpp"
#include "files/notices.hpp"
#include "harrow/regex/stages.hpp"

namespace harrow::cli {
namespace {

using files::InputPath;
using files::OutputFile;
using files::SourcedRows;

constexpr int kNothingSelected = 1;
/// Each holds a batch, so this bounds the memory. Further cores work within the batches.
constexpr std::size_t kMostBatchesAtOnce = 12;

std::vector<std::string> output_paths(const Job& job) {
  std::vector<std::string> paths{job.output};
  if (job.unmatched) paths.push_back(*job.unmatched);
  if (job.report) paths.push_back(*job.report);
  if (paths.size() > 1 &&
      std::filesystem::weakly_canonical(std::filesystem::absolute(paths[0])) ==
          std::filesystem::weakly_canonical(std::filesystem::absolute(paths[1])) &&
      paths[0] != "/dev/null") {
    files::fail(paths[1], "two tables cannot be written to one place");
  }
  return paths;
}

bool is_capable_terminal(int descriptor) {
  const char* kind = std::getenv("TERM");
  return isatty(descriptor) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

std::optional<Pattern> pattern_to_highlight(const Job& job, const OutputFile& output) {
  const char* no_colour = std::getenv("NO_COLOR");
  const bool suits = job.output == "-" && output.is_terminal() &&
                     is_capable_terminal(STDOUT_FILENO) &&
                     (no_colour == nullptr || *no_colour == '\0');
  const bool is_wanted = job.colour == When::kAuto ? suits : job.colour == When::kAlways;
  if (job.command != Command::kGrep || job.invert || !is_wanted) return {};
  return compile_pattern(job);
}

/// The bar would get in the way of rows on the terminal, and of a pager at the end of a pipe.
When when_to_show_progress(const Job& job, const OutputFile& output) {
  if (job.progress != When::kAuto) return job.progress;
  const bool has_terminal_to_itself =
      output.is_regular() || (job.count_only && output.is_terminal());
  return has_terminal_to_itself && is_capable_terminal(STDERR_FILENO) && !job.quiet ? When::kAuto
                                                                                    : When::kNever;
}

std::optional<std::uint64_t> total_bytes(const std::vector<InputPath>& inputs) {
  std::uint64_t total = 0;
  for (const InputPath& input : inputs) {
    if (!input.is_regular) return {};
    total += input.bytes;
  }
  return total;
}

/// One run of a command over its files.
class Run {
 public:
  explicit Run(const Job& job)
      : job_(job),
        threads_(threads()),
        operation_(takes_rules(job.command) ? rules_operation(job) : pattern_operation(job)),
        inputs_(files::find_inputs(job.inputs, output_paths(job))),
        output_(outputs_.emplace_back(job.output, job.format)),
        progress_(when_to_show_progress(job, output_.file()), total_bytes(inputs_)) {
    set_threads((threads_ + kMostBatchesAtOnce - 1) / kMostBatchesAtOnce);
    for (const InputPath& input : inputs_) {
      if (!output_.file().is_same_file(input.path)) continue;
      files::fail(input.path, "it is also the output: -o FILE can replace a file safely");
    }
  }

  /// Returns the number of rows counted.
  std::int64_t write_counts() {
    if (files::format_of_path(job_.output) != files::Format::kText) {
      files::fail(job_.output, "-c writes plain text, not the format that this name promises");
    }
    const bool names_files = job_.with_file || inputs_.size() > 1;
    std::int64_t total = 0;
    for (const InputPath& input : inputs_) {
      files::InputTable table({input}, job_.read, stop_.get_token());
      const Transform transform(job_, operation_, table);
      std::int64_t count = 0;
      for_each_batch(table, [&](const SourcedRows& rows) -> LastStep {
        return [&count, kept = transform.count_kept(rows)] { count += kept; };
      });
      files::show_status("");
      output_.file().write(
          fmt::format("{}{}\n", names_files ? regex::printable(input.path) + ":" : "", count));
      total += count;
      bytes_of_earlier_tables_ += input.bytes;
    }
    output_.file().commit();
    return total;
  }

  /// Returns the number of rows written.
  std::int64_t write_results() {
    Output* unmatched =
        job_.unmatched ? &outputs_.emplace_back(*job_.unmatched, std::nullopt) : nullptr;
    Output* report = job_.report ? &outputs_.emplace_back(*job_.report, std::nullopt) : nullptr;
    files::ReadOptions read = job_.read;
    read.keeps_json_spelling =
        !is_columnar(settled_format(job_.output, job_.format).value_or(files::Format::kText));
    files::InputTable table(inputs_, read, stop_.get_token());
    const Transform transform(job_, operation_, table, pattern_to_highlight(job_, output_.file()));

    // The outcome for no rows gives the columns, and shows a bad group or template at once.
    const Outcome shape = transform.apply(
        {{files::unwrap(arrow::RecordBatch::MakeEmpty(table.schema()), "the input")}});
    files::WriteOptions options{.guard_formulas = job_.excel, .threads = threads_};
    if (unmatched) unmatched->start(shape.unmatched->schema(), table.format(), options);
    if (report) report->start(shape.report->schema(), files::Format::kText, options);
    options.always_header = job_.command == Command::kExtract;
    output_.start(shape.result->schema(), table.format(), options);

    for_each_batch(table, [&](const SourcedRows& rows) -> LastStep {
      const Outcome outcome = transform.apply(rows);
      const Stage encoding("encode", 0, outcome.result->num_rows());
      std::vector writes{output_.prepare(outcome.result, outcome.highlights)};
      if (unmatched) writes.push_back(unmatched->prepare(outcome.unmatched));
      if (report) writes.push_back(report->prepare(outcome.report));
      return [this, &rows, outcome, writes = std::move(writes)] {
        const Stage writing("write", 0, outcome.result->num_rows());
        for (const auto& write : writes) write();
        add_to_tally(rows, outcome);
      };
    });
    for (const Stage writing("write"); Output & output : outputs_) output.finish();
    for (Output& output : outputs_) output.file().commit();
    report_tally();
    return rows_written_;
  }

 private:
  /// The rows outlive the last step that `work` returns for them.
  void for_each_batch(files::InputTable& table,
                      const std::function<LastStep(const SourcedRows&)>& work) {
    std::uint64_t bytes_read = 0;
    const auto next = [&]() -> Work {
      Stage reading("read");
      std::optional<SourcedRows> next_rows = table.next();
      if (!next_rows) return {};
      const auto rows = std::make_shared<const SourcedRows>(std::move(*next_rows));
      reading.add(rows->file_bytes_read - std::exchange(bytes_read, rows->file_bytes_read),
                  rows->batch->num_rows());
      return [this, &work, rows]() -> LastStep {
        return [this, rows, last_step = work(*rows)] {
          last_step();
          progress_.advance(bytes_of_earlier_tables_ + rows->file_bytes_read,
                            rows->batch->num_rows());
        };
      };
    };
    run_in_order(std::min(threads_, kMostBatchesAtOnce), next, stop_);
  }

  void add_to_tally(const SourcedRows& rows, const Outcome& outcome) {
    if (rows_unmatched_ == 0 && outcome.unmatched_count > 0)
      first_unmatched_ = rows.place(outcome.first_unmatched_row);
    rows_read_ += rows.batch->num_rows();
    rows_written_ += outcome.result->num_rows();
    rows_unmatched_ += outcome.unmatched_count;
    failures_ += outcome.failures;
  }

  void report_tally() const {
    if (rows_unmatched_ > 0) {
      files::notify(
          "", fmt::format("{} of {} rows did not match, the first at {}; {}", rows_unmatched_,
                          rows_read_, first_unmatched_,
                          job_.unmatched
                              ? "they are in " + *job_.unmatched
                              : "their fields are null, and --unmatched FILE sets them aside"));
    }
    if (failures_ > 0)
      files::notify("", fmt::format("{} value(s) did not convert, and are null", failures_));
  }

  const Job& job_;
  std::size_t threads_;
  Operation operation_;
  std::vector<InputPath> inputs_;
  std::list<Output> outputs_;
  Output& output_;
  Progress progress_;
  std::stop_source stop_;
  std::uint64_t bytes_of_earlier_tables_ = 0;

  std::int64_t rows_read_ = 0;
  std::int64_t rows_written_ = 0;
  std::int64_t rows_unmatched_ = 0;
  std::string first_unmatched_;
  std::size_t failures_ = 0;
};

/// By default, Arrow's allocator and the C library's keep tens of megabytes for each thread.
void share_heaps_between_threads() {
  setenv("ARROW_DEFAULT_MEMORY_POOL", "system", 0);
#ifdef M_ARENA_MAX
  mallopt(M_ARENA_MAX, 2);
#endif
}

}  // namespace

int run_job(const Job& job) {
  share_heaps_between_threads();
  set_threads(job.threads);
  if (job.quiet) files::silence_notices();
  if (job.command == Command::kExplain) {
    explain(job);
    return 0;
  }
  Run run(job);
  const std::int64_t rows = job.count_only ? run.write_counts() : run.write_results();
  set_threads(job.threads);  // the run has shared them out among its batches
  return job.command == Command::kGrep && rows == 0 ? kNothingSelected : 0;
}

}  // namespace harrow::cli
