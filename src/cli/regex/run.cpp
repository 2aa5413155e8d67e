#include <arrow/record_batch.h>
#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <list>

#include "cli/regex/block_reader.hpp"
#include "cli/regex/explain.hpp"
#include "cli/regex/in_order.hpp"
#include "cli/regex/invocation.hpp"
#include "cli/regex/output.hpp"
#include "cli/regex/progress.hpp"
#include "cli/regex/safe_paths.hpp"
#include "cli/regex/transform.hpp"
#include "files/io/errors.hpp"
#include "files/io/notices.hpp"
#include "files/values/table_metadata.hpp"
#include "harrow/regex/stages.hpp"

namespace harrow::cli {
namespace {

using files::InputPath;
using files::OutputFile;
using files::SourcedRows;

constexpr int kNothingSelected = 1;
/// Each holds a batch, so this bounds the memory. Further cores work within the batches.
constexpr std::size_t kMostBatchesAtOnce = 12;

bool is_capable_terminal(int descriptor) {
  const char* kind = std::getenv("TERM");
  return isatty(descriptor) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

std::optional<Pattern> pattern_to_highlight(const Invocation& invocation,
                                            const OutputFile& output) {
  const char* no_colour = std::getenv("NO_COLOR");
  const bool suits = invocation.output == "-" && output.is_terminal() &&
                     is_capable_terminal(STDOUT_FILENO) &&
                     (no_colour == nullptr || *no_colour == '\0');
  const bool is_wanted =
      invocation.colour == When::kAuto ? suits : invocation.colour == When::kAlways;
  if (invocation.command != Command::kGrep || invocation.invert || !is_wanted) return {};
  return compile_pattern(invocation);
}

/// The bar would get in the way of rows on the terminal, and of a pager at the end of a pipe.
When when_to_show_progress(const Invocation& invocation, const OutputFile& output) {
  if (invocation.progress != When::kAuto) return invocation.progress;
  const bool has_terminal_to_itself =
      output.is_regular() || (invocation.count_only && output.is_terminal());
  return has_terminal_to_itself && is_capable_terminal(STDERR_FILENO) && !invocation.quiet
             ? When::kAuto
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

Operation operation_of(const Invocation& invocation) {
  if (invocation.command == Command::kRedact) return {};
  return invocation.command == Command::kClassify ? classify_operation(invocation)
                                                  : pattern_operation(invocation);
}

/// One run of a command over its files.
class Run {
 public:
  explicit Run(const Invocation& invocation)
      : invocation_(invocation),
        threads_(threads()),
        rules_(invocation.command == Command::kRedact ? std::make_unique<RuleSet>(invocation)
                                                      : nullptr),
        operation_(operation_of(invocation)),
        inputs_(find_safe_inputs(invocation)),
        output_(outputs_.emplace_back(invocation.output, invocation.format)),
        progress_(when_to_show_progress(invocation, output_.file()), total_bytes(inputs_)) {
    set_threads((threads_ + kMostBatchesAtOnce - 1) / kMostBatchesAtOnce);
    if (is_among(invocation.output, inputs_))
      output_.keep_form_of(invocation.output, invocation.read);
  }

  /// Returns the number of rows counted.
  std::int64_t write_counts() {
    if (files::format_of_path(invocation_.output) != files::Format::kText) {
      files::fail(invocation_.output,
                  "-c writes plain text, not the format that this name promises");
    }
    const bool names_files = invocation_.with_file || inputs_.size() > 1;
    std::int64_t total = 0;
    files::ReadOptions read = invocation_.read;
    read.passes_columns_on = false;
    for (const InputPath& input : inputs_) {
      files::InputTable table({input}, read, stop_.get_token());
      const Transform transform(invocation_, operation_, table);
      std::int64_t count = 0;
      for_each_batch(rows_of(table), [&](const InputRows& rows) -> LastStep {
        return [&count, kept = transform.count_kept(rows)] { count += kept; };
      });
      files::show_status("");
      output_.file().write(
          fmt::format("{}{}\n", names_files ? printable(input.path) + ":" : "", count));
      total += count;
      bytes_of_earlier_tables_ += input.bytes;
    }
    output_.file().commit();
    return total;
  }

  /// Returns the number of rows written.
  std::int64_t write_results() {
    if (invocation_.unmatched)
      unmatched_ = &outputs_.emplace_back(*invocation_.unmatched, std::nullopt);
    if (invocation_.report) report_ = &outputs_.emplace_back(*invocation_.report, std::nullopt);
    const std::optional<Pattern> highlighted = pattern_to_highlight(invocation_, output_.file());
    files::InputTable table = open_table(highlighted.has_value());
    if (rules_) {
      redact(table);
    } else {
      const Transform transform(invocation_, operation_, table, highlighted);
      start_outputs(table, transform, *table.schema(), table.head());
      write_rows(rows_of(table), transform);
    }
    for (const Stage writing("write"); Output & output : outputs_) output.finish();
    for (Output& output : outputs_) output.file().commit();
    report_tally();
    return rows_written_;
  }

 private:
  using NextRows = std::function<std::optional<InputRows>()>;

  static NextRows rows_of(files::InputTable& table) {
    return [&table]() -> std::optional<InputRows> {
      std::optional<SourcedRows> rows = table.next();
      if (!rows) return {};
      return InputRows{std::move(*rows)};
    };
  }

  files::InputTable open_table(bool is_coloured) {
    files::ReadOptions read = invocation_.read;
    read.keeps_json_spelling = !is_columnar(output_.format().value_or(files::Format::kText));
    read.refuses_other_bytes = invocation_.command == Command::kRedact;
    read.wants_every_string = invocation_.command == Command::kRedact && !read.column;
    const auto choose_use = [this, is_coloured](files::Format format, const std::string& path) {
      using enum files::SourceUse;
      if (invocation_.with_file || invocation_.with_line || invocation_.excel) return kNone;
      if (unmatched_) return unmatched_->can_write_back(format, path) ? kBesideColumns : kNone;
      const bool keeps_columns =
          invocation_.command == Command::kGrep
              ? !is_coloured || format != files::Format::kText
              : rewrites(invocation_.command) && invocation_.result_name.empty();
      return keeps_columns && output_.can_write_back(format, path) ? kAlone : kNone;
    };
    return {inputs_, read, stop_.get_token(), choose_use};
  }

  void redact(files::InputTable& table) {
    const bool has_lines = table.format() == files::Format::kText;
    const auto column =
        invocation_.read.column ? std::optional(choose_column(invocation_, table)) : std::nullopt;
    const Redactor redactor(invocation_, *rules_, table, column);
    const Transform transform(invocation_, redactor, table);
    std::optional<BlockReader> blocks;
    if (has_lines && column.value_or(0) == 0) blocks.emplace(invocation_, *rules_, table);
    start_outputs(table, transform, *redactor.schema(), redactor.head());
    if (report_) report_->prepare({}, {redactor.head_report()})();
    write_rows(blocks && blocks->is_needed() ? [&] { return blocks->next(); } : rows_of(table),
               transform);
  }

  /// `schema` and `head` are the table's, as far as they may be shown.
  void start_outputs(const files::InputTable& table, const Transform& transform,
                     const arrow::Schema& schema, const files::FileHead& head) {
    using files::Selection;
    // The outcome for no rows gives the columns, and shows a bad group or template at once.
    const Outcome shape = transform.apply({{{files::empty_batch(table.schema())}}});
    files::WriteOptions options{.guard_formulas = invocation_.excel, .threads = threads_};
    if (report_) report_->start(shape.report.batch->schema(), files::Format::kText, options);
    options.drops_rows = invocation_.command == Command::kGrep || unmatched_ != nullptr;
    options.input_footer = table.parquet_footer();
    const auto start = [&](Output& output, const arrow::Schema& columns) {
      output.start(files::with_metadata_of(schema, columns, inputs_.size() > 1), table.format(),
                   options);
    };
    const files::SourceUse use = table.options().source_use;
    if (use == files::SourceUse::kBesideColumns) {
      unmatched_->start_writing_back(head, Selection::kNotMatching);
    } else if (unmatched_) {
      start(*unmatched_, *shape.unmatched.batch->schema());
    }
    options.always_header = invocation_.command == Command::kExtract;
    if (use != files::SourceUse::kAlone)
      return start(output_, *transform.with_new_enums(shape.result.batch->schema()));
    const Selection of_grep = invocation_.invert ? Selection::kNotMatching : Selection::kMatching;
    output_.start_writing_back(head, rewrites(invocation_.command) ? Selection::kAll : of_grep);
  }

  void write_rows(const NextRows& next_rows, const Transform& transform) {
    for_each_batch(next_rows, [&](const InputRows& rows) -> LastStep {
      const Outcome outcome = transform.apply(rows);
      const Stage encoding("encode", 0, outcome.result.count());
      std::vector writes{output_.prepare(rows, outcome.result, outcome.highlights)};
      if (unmatched_) writes.push_back(unmatched_->prepare(rows, outcome.unmatched));
      if (report_) writes.push_back(report_->prepare(rows, outcome.report));
      return [this, &rows, outcome, writes = std::move(writes)] {
        const Stage writing("write", 0, outcome.result.count());
        for (const auto& write : writes) write();
        add_to_tally(rows, outcome);
      };
    });
  }

  /// The rows outlive the last step that `work` returns for them.
  void for_each_batch(const NextRows& next_rows,
                      const std::function<LastStep(const InputRows&)>& work) {
    std::uint64_t bytes_read = 0;
    const auto next = [&]() -> Work {
      Stage reading("read");
      std::optional<InputRows> batch = next_rows();
      if (!batch) return {};
      const auto rows = std::make_shared<const InputRows>(std::move(*batch));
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
    rows_written_ += outcome.result.count();
    rows_unmatched_ += outcome.unmatched_count;
    failures_ += outcome.failures;
  }

  void report_tally() const {
    if (rows_unmatched_ > 0) {
      files::notify(
          "", fmt::format("{} of {} rows did not match, the first at {}; {}", rows_unmatched_,
                          rows_read_, first_unmatched_,
                          invocation_.unmatched
                              ? "they are in " + *invocation_.unmatched
                              : "their fields are null, and --unmatched FILE sets them aside"));
    }
    if (failures_ > 0)
      files::notify("", fmt::format("{} value(s) did not convert, and are null", failures_));
  }

  const Invocation& invocation_;
  std::size_t threads_;
  std::unique_ptr<const RuleSet> rules_;  // for redact
  Operation operation_;
  std::vector<InputPath> inputs_;
  std::list<Output> outputs_;
  Output& output_;
  Output* unmatched_ = nullptr;
  Output* report_ = nullptr;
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

int run_command(const Invocation& invocation) {
  share_heaps_between_threads();
  set_threads(invocation.threads);
  if (invocation.quiet) files::silence_notices();
  if (invocation.command == Command::kExplain) {
    explain(invocation);
    return 0;
  }
  Run run(invocation);
  const std::int64_t rows = invocation.count_only ? run.write_counts() : run.write_results();
  set_threads(invocation.threads);  // the run has shared them out among its batches
  return invocation.command == Command::kGrep && rows == 0 ? kNothingSelected : 0;
}

}  // namespace harrow::cli
