#include "cli/profile/profile_command.hpp"

#include <arrow/c/bridge.h>
#include <arrow/record_batch.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "cli/profile/profile_choice.hpp"
#include "cli/regex/safe_paths.hpp"
#include "files/io/errors.hpp"
#include "files/write/table_writer.hpp"
#include "harrow/profile/views.hpp"
#include "profile/text.hpp"

namespace harrow::cli {
namespace {

using files::OutputFile;
using profile::Ensemble;
using profile::fail;
using profile::quote;

enum class Form : std::uint8_t { kTree, kPage, kJson, kTable };

struct Target {
  Form form;
  files::Format table_format = files::Format::kTable;
};

Target target_of(const ProfileInvocation& invocation) {
  if (invocation.save) return {Form::kTable, files::Format::kParquet};
  std::string name = invocation.format.value_or("");
  if (!invocation.format) {
    const std::string path = profile::lower_case(invocation.output);
    if (path.ends_with(".html") || path.ends_with(".htm")) return {Form::kPage};
    if (path.ends_with(".json")) return {Form::kJson};
    const files::Format format = files::format_of_path(invocation.output);
    return format == files::Format::kText ? Target{Form::kTree} : Target{Form::kTable, format};
  }
  if (name == "tree" || name == "text") return {Form::kTree};
  if (name == "html") return {Form::kPage};
  if (name == "json") return {Form::kJson};
  try {
    return {Form::kTable, files::parse_format(name)};
  } catch (const Error&) {
    fail("unknown format ", quote(name),
         ": expected tree, html, json, table, csv, tsv, jsonl, parquet or arrow");
  }
}

void print_lines(const char* kind, std::vector<std::string> lines) {
  constexpr std::size_t kMostPrinted = 20;
  if (lines.size() > kMostPrinted) {
    lines[kMostPrinted - 1] = profile::concat("and ", lines.size() - kMostPrinted + 1, " more");
    lines.resize(kMostPrinted);
  }
  for (const std::string& line : lines)
    std::fprintf(stderr, "harrow: %s: %s\n", kind, line.c_str());
}

bool is_list(const ProfileInvocation& invocation) {
  return invocation.launches || invocation.metadata || invocation.unmatched || invocation.save ||
         invocation.time_series || !invocation.correlated.empty();
}

bool is_summary(const ProfileInvocation& invocation) {
  return invocation.statistics || invocation.compare || invocation.model ||
         !invocation.group_keys.empty();
}

profile::TreeStyle style_of(const ProfileInvocation& invocation, const OutputFile& output) {
  if (invocation.colour != "auto" && invocation.colour != "always" &&
      invocation.colour != "never") {
    fail("--color takes auto, always or never, not ", quote(invocation.colour));
  }
  const auto setting = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value == nullptr ? "" : value);
  };
  const bool is_welcome =
      output.is_terminal() && setting("NO_COLOR").empty() && setting("TERM") != "dumb";
  profile::TreeStyle style{
      .colour = invocation.colour == "always" || (invocation.colour == "auto" && is_welcome),
      .full_names = invocation.full_names};
  winsize size{};
  if (output.is_terminal() && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    style.width = size.ws_col;
  }
  return style;
}

std::pair<const char*, profile::Table> table_of(const ProfileInvocation& invocation,
                                                const Ensemble& runs, const profile::View& view) {
  if (invocation.launches) return {"launches", runs.launches(invocation.metrics)};
  if (invocation.metadata) return {"metadata", runs.metadata()};
  if (invocation.unmatched) return {"unmatched", runs.unmatched()};
  if (invocation.save) return {"runs", runs.archive()};
  if (invocation.time_series) return {"time_series", runs.time_series(view.metrics)};
  if (const auto& names = invocation.correlated; !names.empty()) {
    if (names.size() != 2) fail("--correlate takes two names, not ", names.size());
    return {"correlation", runs.correlation(names[0], names[1])};
  }
  if (view.scaling) return {"models", runs.models(*view.scaling, view.metrics, view.group_keys)};
  if (view.other) return {"comparison", runs.compare(*view.other, view.metrics)};
  if (invocation.statistics || !invocation.group_keys.empty()) {
    return {"statistics", view.percentiles.empty()
                              ? runs.statistics(view.metrics, view.group_keys)
                              : runs.statistics(view.metrics, view.group_keys, view.percentiles)};
  }
  return {"nodes", runs.nodes(view.metrics)};
}

void write_table(const profile::Table& table, const files::WriteOptions& options,
                 OutputFile& output) {
  ArrowSchema schema{};
  ArrowArray array{};
  table.export_to(schema, array);
  const auto batch = files::unwrap(arrow::ImportRecordBatch(&array, &schema), output.name());
  const auto writer = files::make_writer(output, batch->schema(), options);
  writer->prepare(batch, {})();
  writer->finish();
}

void write_result(const ProfileInvocation& invocation, Target target, const Ensemble& runs,
                  const profile::View& view, OutputFile& output) {
  const profile::Sink sink = [&](std::string_view text) { output.write(text); };
  if (target.form == Form::kPage) {
    if (is_list(invocation) && !invocation.time_series)
      fail("the page shows nodes: give another format for this list");
    return output.write(draw_page(runs, view));
  }
  if (target.form == Form::kTree && !is_list(invocation))
    return output.write(draw_tree(runs, view, style_of(invocation, output)));
  if (target.form == Form::kJson && invocation.launches)
    return write_launches_json(runs, invocation.metrics, sink);
  if (target.form == Form::kJson && !is_list(invocation) && !is_summary(invocation))
    return write_json(runs, view.metrics, sink);
  const auto [name, table] = table_of(invocation, runs, view);
  if (target.form == Form::kJson) return write_json(table, name, sink);
  write_table(
      table,
      {.format = target.table_format, .always_header = true, .guard_formulas = invocation.excel},
      output);
}

std::vector<std::string> named_inputs(const ProfileInvocation& invocation) {
  std::vector<std::string> inputs = invocation.files;
  inputs.insert(inputs.end(), invocation.reports.begin(), invocation.reports.end());
  if (invocation.peak_file) inputs.push_back(*invocation.peak_file);
  return inputs;
}

/// With those that were found in folders.
std::vector<std::string> files_of(const Ensemble& runs) {
  std::vector<std::string> read;
  for (const auto& run : runs.runs()) {
    read.push_back(run->file);
    if (run->report) read.push_back(run->report->file);
  }
  return read;
}

}  // namespace

int run_profile_command(const ProfileInvocation& invocation) {
  const Target target = target_of(invocation);
  if (invocation.why && target.form != Form::kTree)
    fail("--why explains in plain text, and has no other format");
  const std::string path = invocation.save.value_or(invocation.output);
  // It would pass for one of those in a folder.
  if (path.ends_with(".cali")) fail(path, ": this command writes no Caliper profile");
  const char* option = invocation.save ? "--save" : "--output";
  refuse_to_replace(path, named_inputs(invocation), option);
  const Ensemble all = load_runs(invocation);
  refuse_to_replace(path, files_of(all), option);
  Ensemble runs = choose_runs(invocation, all);
  OutputFile output(path);
  if (invocation.why) {
    output.write(runs.why(whole_number("--why", *invocation.why)));
    output.commit();
    return 0;
  }
  std::vector<std::string> warnings = runs.warnings();
  const profile::View view = view_of(invocation, runs);
  const std::vector<std::string> slowdowns = find_slowdowns(invocation, runs, view);
  write_result(invocation, target, runs, view, output);
  output.commit();
  const bool shows_means = target.form == Form::kTree || target.form == Form::kPage;
  if (!is_list(invocation) && (shows_means || is_summary(invocation)))
    print_lines("warning", view_warnings(runs, view));
  print_lines("warning", std::move(warnings));
  print_lines("slower", slowdowns);
  return slowdowns.empty() ? 0 : 1;
}

}  // namespace harrow::cli
