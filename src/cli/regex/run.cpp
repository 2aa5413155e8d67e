#include <arrow/record_batch.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <list>

#include "base/platform.hpp"
#include "cli/regex/block_reader.hpp"
#include "cli/regex/explain.hpp"
#include "cli/regex/grep_reader.hpp"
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

bool is_coloured(const Invocation& invocation, const OutputFile& output) {
  const char* no_colour = std::getenv("NO_COLOR");
  const bool suits = invocation.output == "-" && output.is_terminal() &&
                     is_capable_terminal(STDOUT_FILENO) &&
                     (no_colour == nullptr || *no_colour == '\0');
  const bool is_wanted =
      invocation.colour == When::kAuto ? suits : invocation.colour == When::kAlways;
  return invocation.command == Command::kGrep && !invocation.grep.invert && is_wanted;
}

/// The bar would get in the way of rows on the terminal, and of a pager at the end of a pipe.
When when_to_show_progress(const Invocation& invocation, const OutputFile& output) {
  if (invocation.progress != When::kAuto) return invocation.progress;
  const bool has_terminal_to_itself =
      output.is_regular() || (invocation.grep.summary != Summary::kNone && output.is_terminal());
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
  if (invocation.command == Command::kRedact || invocation.command == Command::kGrep ||
      invocation.command == Command::kPairs)
    return {};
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
        searcher_(invocation.command == Command::kGrep ? std::make_unique<Searcher>(invocation)
                                                       : nullptr),
        operation_(operation_of(invocation)),
        inputs_(find_safe_inputs(invocation)),
        output_(outputs_.emplace_back(invocation.output, invocation.format)),
        progress_(when_to_show_progress(invocation, output_.file()), total_bytes(inputs_)) {
    set_threads((threads_ + kMostBatchesAtOnce - 1) / kMostBatchesAtOnce);
    if (is_among(invocation.output, inputs_))
      output_.keep_form_of(invocation.output, invocation.read);
  }

  /// For grep. Returns whether it selected any row, as does the next.
  bool write_summary() {
    if (files::format_of_path(invocation_.output) != files::Format::kText) {
      files::fail(invocation_.output,
                  "-c, -l and -L write plain text, not the format that this name promises");
    }
    const Summary summary = invocation_.grep.summary;
    const bool names_files = invocation_.with_file || inputs_.size() > 1;
    for (const InputPath& input : inputs_) {
      const std::int64_t count = count_selected(input);
      has_selected_ = has_selected_ || count > 0;
      const std::string name = input.path == "-" && summary != Summary::kCounts
                                   ? "(standard input)"
                                   : printable(input.path);
      files::show_status("");
      if (summary == Summary::kCounts) {
        output_.file().write(fmt::format("{}{}\n", names_files ? name + ":" : "", count));
      } else if ((count > 0) == (summary == Summary::kFilesWithRows)) {
        output_.file().write(name + "\n");
      }
      bytes_of_earlier_tables_ += input.bytes;
    }
    output_.file().commit();
    return has_selected_;
  }

  bool write_results() {
    if (invocation_.unmatched)
      unmatched_ = &outputs_.emplace_back(*invocation_.unmatched, std::nullopt);
    if (invocation_.report) report_ = &outputs_.emplace_back(*invocation_.report, std::nullopt);
    files::InputTable table = open_table();
    if (rules_) {
      redact(table);
    } else if (searcher_) {
      search(table);
    } else {
      if (!operation_) operation_ = pairs_operation(invocation_, inputs_, table);
      const Transform transform(invocation_, operation_, table);
      start_outputs(table, transform, *table.schema(), table.head());
      write_rows(table, rows_of(table), transform);
    }
    for (const Stage writing("write"); Output & output : outputs_) output.finish();
    for (Output& output : outputs_) output.file().commit();
    report_tally();
    return has_selected_;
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

  files::ReadOptions read_options() const {
    files::ReadOptions read = invocation_.read;
    const GrepOptions& grep = invocation_.grep;
    if (searcher_ && !grep.invert && !grep.has_context() && !read.record_start &&
        read.columns.empty())
      read.sought = searcher_->as_one_pattern();
    return read;
  }

  NextRows selected_rows(files::InputTable& table, const Grep& grep, bool has_separators) const {
    const GrepOptions& options = invocation_.grep;
    if (!options.most_rows && !options.has_context() && options.summary <= Summary::kCounts)
      return rows_of(table);
    return [reader = std::make_shared<GrepReader>(options, grep, table, has_separators)] {
      return reader->next();
    };
  }

  std::int64_t count_selected(const InputPath& input) {
    files::ReadOptions read = read_options();
    read.passes_columns_on = false;
    read.keeps_json_spelling = true;
    files::InputTable table({input}, read, stop_.get_token());
    const Grep grep(invocation_, *searcher_, table);
    std::int64_t count = 0;
    for_each_batch(selected_rows(table, grep, false), [&](const InputRows& rows) -> LastStep {
      return [&count, selected = grep.select(rows)->true_count()] { count += selected; };
    });
    for (const Target& target : grep.targets()) target.check_found(table.first_name());
    return count;
  }

  void search(files::InputTable& table) {
    if (invocation_.grep.has_context() && table.format() != files::Format::kText) {
      files::fail(table.first_name(),
                  "context is for lines of text, and this is a table: --input-format text reads "
                  "the lines of CSV and JSON Lines");
    }
    const Grep grep(invocation_, *searcher_, table);
    const Transform transform(invocation_, grep, is_coloured(invocation_, output_.file()));
    start_outputs(table, transform, *table.schema(), table.head());
    // Elsewhere a separator would pass for a row.
    const bool has_bare_lines =
        table.schema()->num_fields() == 1 && !invocation_.with_file && !invocation_.with_line &&
        output_.format().value_or(files::Format::kText) == files::Format::kText;
    write_rows(table, selected_rows(table, grep, has_bare_lines), transform);
  }

  files::InputTable open_table() {
    files::ReadOptions read = read_options();
    read.keeps_json_spelling = !is_columnar(output_.format().value_or(files::Format::kText));
    read.refuses_other_bytes = invocation_.command == Command::kRedact;
    read.wants_every_string = invocation_.command == Command::kRedact && read.columns.empty();
    const auto choose_use = [this](files::Format format, const std::string& path) {
      using enum files::SourceUse;
      if (invocation_.with_file || invocation_.with_line || invocation_.excel ||
          invocation_.grep.only_matching)
        return kNone;
      if (unmatched_) return unmatched_->can_write_back(format, path) ? kBesideColumns : kNone;
      const bool keeps_columns =
          invocation_.command == Command::kGrep
              ? !is_coloured(invocation_, output_.file()) || format != files::Format::kText
              : rewrites(invocation_.command) && invocation_.result_name.empty();
      return keeps_columns && output_.can_write_back(format, path) ? kAlone : kNone;
    };
    return {inputs_, read, stop_.get_token(), choose_use};
  }

  void redact(files::InputTable& table) {
    const Targets targets =
        invocation_.read.columns.empty() ? Targets() : choose_targets(invocation_, table);
    const Redactor redactor(invocation_, *rules_, table, targets);
    const Transform transform(invocation_, redactor, table);
    const bool takes_lines = targets.empty() || std::ranges::count(targets, 0, &Target::column) > 0;
    std::optional<BlockReader> blocks;
    if (table.format() == files::Format::kText && takes_lines && !invocation_.record_start)
      blocks.emplace(invocation_, *rules_, table);
    start_outputs(table, transform, *redactor.schema(), redactor.head());
    if (report_) report_->prepare({}, {redactor.head_report()})();
    write_rows(table,
               blocks && blocks->is_needed() ? [&] { return blocks->next(); } : rows_of(table),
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
    options.always_header =
        invocation_.command == Command::kExtract || invocation_.command == Command::kPairs;
    if (use != files::SourceUse::kAlone)
      return start(output_, *transform.with_new_enums(shape.result.batch->schema()));
    const Selection of_grep =
        invocation_.grep.invert ? Selection::kNotMatching : Selection::kMatching;
    output_.start_writing_back(head, rewrites(invocation_.command) ? Selection::kAll : of_grep);
  }

  void write_rows(const files::InputTable& table, const NextRows& next_rows,
                  const Transform& transform) {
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
    for (const Target& target : transform.targets()) target.check_found(table.first_name());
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
    has_selected_ = has_selected_ || outcome.has_selected;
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
  std::unique_ptr<const RuleSet> rules_;      // for redact
  std::unique_ptr<const Searcher> searcher_;  // for grep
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
  bool has_selected_ = false;
  std::int64_t rows_unmatched_ = 0;
  std::string first_unmatched_;
  std::size_t failures_ = 0;
};

/// Flags such as -i are for the command's own pattern.
Pattern compile_record_start(const Invocation& invocation, const std::string& text) try {
  Invocation plain = invocation;
  plain.flags = 0;
  plain.replacement.clear();
  return compile_pattern(plain, text);
} catch (const PatternError& error) {
  throw Error(std::string("in --record-start: ") + error.what());
}

/// By default, Arrow's allocator and the C library's keep tens of megabytes for each thread.
void share_heaps_between_threads() {
  setenv("ARROW_DEFAULT_MEMORY_POOL", "system", 0);
  platform::share_heaps_between_threads();
}

}  // namespace

int run_command(Invocation invocation) {
  share_heaps_between_threads();
  set_threads(invocation.threads);
  std::optional<files::QuietStretch> quiet;
  if (invocation.quiet) quiet.emplace();
  if (invocation.record_start)
    invocation.read.record_start = compile_record_start(invocation, *invocation.record_start);
  if (invocation.command == Command::kExplain) {
    explain(invocation);
    return 0;
  }
  Run run(invocation);
  const bool has_selected =
      invocation.grep.summary != Summary::kNone ? run.write_summary() : run.write_results();
  set_threads(invocation.threads);  // the run has shared them out among its batches
  return invocation.command == Command::kGrep && !has_selected ? kNothingSelected : 0;
}

}  // namespace harrow::cli
