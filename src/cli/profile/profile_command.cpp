#include "cli/profile/profile_command.hpp"

#include <arrow/c/bridge.h>
#include <arrow/record_batch.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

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

std::size_t whole_number(const char* option, const std::string& text) {
  const auto number = profile::parse<std::size_t>(text);
  if (!number) fail(option, " takes a whole number, not ", quote(text));
  return *number;
}

Ensemble load(const ProfileInvocation& invocation) {
  profile::LoadOptions options{invocation.reports, invocation.strict};
  if (invocation.peak_file)
    options.peak_bandwidth = profile::read_peak_bandwidth(*invocation.peak_file);
  if (invocation.max_decompressed_bytes) {
    options.max_decompressed_bytes =
        whole_number("--max-decompressed-bytes", *invocation.max_decompressed_bytes);
  }
  Ensemble runs = Ensemble::load(invocation.files, options);
  for (const std::string& condition : invocation.conditions) {
    runs = runs.where(condition);
    if (runs.runs().empty()) fail("no run is left where ", condition);
  }
  for (const std::string& path : invocation.paths) {
    runs = runs.select(path);
    const auto has_nodes = [&](const auto& run) {
      return std::ranges::count(runs.selection(run->tree), true) > 0;
    };
    if (std::ranges::none_of(runs.runs(), has_nodes))
      fail("no node is on the call path ", quote(path));
  }
  return runs;
}

void print_warnings(const Ensemble& runs) {
  constexpr std::size_t kMostPrinted = 20;
  std::vector<std::string> warnings = runs.warnings();
  if (warnings.size() > kMostPrinted) {
    warnings[kMostPrinted - 1] =
        profile::concat("and ", warnings.size() - kMostPrinted + 1, " more");
    warnings.resize(kMostPrinted);
  }
  for (const std::string& warning : warnings)
    std::fprintf(stderr, "harrow: warning: %s\n", warning.c_str());
}

/// For a comparison, `runs` becomes its baseline.
profile::View view_of(const ProfileInvocation& invocation, Ensemble& runs) {
  profile::View view{invocation.metrics, invocation.group_keys, invocation.statistics};
  if (invocation.inclusive || invocation.exclusive) {
    if (view.metrics.empty()) view.metrics = runs.leading_metrics();
    for (std::string& name : view.metrics) name += invocation.inclusive ? " (inc)" : " (exc)";
  }
  if (!invocation.compare) return view;
  if (invocation.group_keys.empty()) {
    if (runs.runs().size() != 2) {
      fail("--compare needs two runs, not ", runs.runs().size(), "; or two groups by --group-by");
    }
    view.other = runs.take({1});
    runs = runs.take({0});
    return view;
  }
  const std::vector<profile::Group> groups = runs.group_by(invocation.group_keys);
  if (groups.size() != 2)
    fail("--compare needs two groups, not ", groups.size(), "; --where keeps fewer runs");
  view.other = groups[1].runs;
  runs = groups[0].runs;
  return view;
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
  if (view.other) return {"comparison", runs.compare(*view.other, view.metrics)};
  if (invocation.statistics || !invocation.group_keys.empty()) {
    return {"statistics", runs.statistics(view.metrics, view.group_keys)};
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

void write_result(const ProfileInvocation& invocation, Target target, Ensemble runs,
                  OutputFile& output) {
  const profile::View view = view_of(invocation, runs);
  const profile::Sink sink = [&](std::string_view text) { output.write(text); };
  const bool is_list = invocation.launches || invocation.metadata || invocation.unmatched;
  const bool is_summary =
      invocation.statistics || invocation.compare || !invocation.group_keys.empty();
  if (target.form == Form::kPage) {
    if (is_list) fail("the page shows nodes: give another format for this list");
    return output.write(draw_page(runs, view));
  }
  if (target.form == Form::kTree && !is_list)
    return output.write(draw_tree(runs, view, style_of(invocation, output)));
  if (target.form == Form::kJson && invocation.launches)
    return write_launches_json(runs, invocation.metrics, sink);
  if (target.form == Form::kJson && !is_list && !is_summary)
    return write_json(runs, view.metrics, sink);
  const auto [name, table] = table_of(invocation, runs, view);
  if (target.form == Form::kJson) return write_json(table, name, sink);
  write_table(
      table,
      {.format = target.table_format, .always_header = true, .guard_formulas = invocation.excel},
      output);
}

}  // namespace

void run_profile_command(const ProfileInvocation& invocation) {
  const Target target = target_of(invocation);
  if (invocation.why && target.form != Form::kTree)
    fail("--why explains in plain text, and has no other format");
  // It could be one of those in a folder.
  if (invocation.output.ends_with(".cali"))
    fail(invocation.output, ": this command writes no Caliper profile");
  refuse_to_replace(invocation.output, invocation.files, "--output");
  refuse_to_replace(invocation.output, invocation.reports, "--output");
  if (invocation.peak_file)
    refuse_to_replace(invocation.output, {*invocation.peak_file}, "--output");
  const Ensemble runs = load(invocation);
  OutputFile output(invocation.output);
  if (invocation.why) {
    output.write(runs.why(whole_number("--why", *invocation.why)));
  } else {
    write_result(invocation, target, runs, output);
  }
  output.commit();
  if (!invocation.why) print_warnings(runs);
}

}  // namespace harrow::cli
