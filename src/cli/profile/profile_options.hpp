// The arguments of `harrow profile` and `--profile`. A header, so that CLI11 is compiled once, with
// main.cpp.
#pragma once

#include <CLI/App.hpp>

#include "cli/profile/profile_command.hpp"
#include "cli/profile/profile_recording.hpp"

namespace harrow::cli {

/// Adds `--profile` to a regex command.
inline std::shared_ptr<Recording> add_profile_option(CLI::App& command,
                                                     std::optional<std::string>& path) {
  auto recording = std::make_shared<Recording>();
  command
      .add_option_function<std::string>(
          "--profile",
          [recording, &path](const std::string& file) { recording->start(path.emplace(file)); },
          "Write the stages' times and bytes to a .cali file, for 'harrow profile'")
      ->type_name("FILE");
  return recording;
}

inline void add_profile_command(CLI::App& app, ProfileInvocation& invocation, int& exit_status) {
  CLI::App& command = *app.add_subcommand(
      "profile", "Caliper call trees with the counters of Nsight Compute on them");
  command.footer(
      "Examples:\n"
      "  harrow profile run.cali --ncu run.ncu-rep -o run.html\n"
      "  harrow profile runs/ --where 'jobsize>=64' --group-by variant --compare\n"
      "  harrow profile main/ branch/ --compare --fail-if-slower 5%\n"
      "  harrow profile runs/ --model mpi.world.size --predict 4096");
  const char* group = "Input";
  const auto flag = [&](const char* name, bool& to, const char* help) {
    return command.add_flag(name, to, help)->group(group);
  };
  const auto optional = [&](const char* name, const char* type, std::optional<std::string>& to,
                            const char* help) {
    const auto store = [&to](const std::string& text) { to = text; };
    return command.add_option_function<std::string>(name, store, help)
        ->type_name(type)
        ->group(group);
  };
  const auto repeated = [&](const char* name, const char* type, std::vector<std::string>& to,
                            const char* help) {
    return command.add_option(name, to, help)
        ->allow_extra_args(false)
        ->type_name(type)
        ->group(group);
  };
  command
      .add_option("file", invocation.files,
                  ".cali, json-split, .ncu-rep, .ncu-repz, ncu --csv, saved runs, or folders")
      ->required();
  repeated("--ncu", "REPORT", invocation.reports,
           "Join to the profile of its name or folder, else in order");
  flag("--strict", invocation.strict, "A launch without a match is an error");
  optional("--peak", "FILE", invocation.peak_file,
           "Show bandwidths as shares of 'harrow stream --csv'");
  optional("--max-decompressed-bytes", "N", invocation.max_decompressed_bytes,
           "Raise the limit of 1 GiB");

  group = "Choice";
  repeated("--where", "CONDITION", invocation.conditions,
           "Keep runs by metadata: = and != with *, <, <=, >, >=");
  repeated("--select", "PATH", invocation.paths,
           "Keep the subtrees on a call path, such as 'Solve/**/Sweep*'");
  flag("--intersection", invocation.intersection, "Keep the nodes that every run has");
  repeated("--having", "CONDITION", invocation.statistic_conditions,
           "Keep nodes by a statistic, such as 'mean(time)>0.5' or 'cv>0.1'");
  repeated("--group-by", "KEYS", invocation.group_keys, "Group the runs by metadata")
      ->delimiter(',');
  repeated("-m,--metric", "NAME", invocation.metrics,
           "With * and ?; may end in (inc), (exc), (min), (max)");
  CLI::Option* inclusive =
      flag("--inclusive", invocation.inclusive, "Show metrics with the nodes below included");
  flag("--exclusive", invocation.exclusive, "Show metrics with the nodes below left out")
      ->excludes(inclusive);

  group = "In place of the nodes";
  const std::vector<CLI::Option*> subjects = {
      flag("--launches", invocation.launches, "Each launch of the reports"),
      flag("--metadata", invocation.metadata, "Each run's metadata"),
      flag("--unmatched", invocation.unmatched, "The launches without a match"),
      flag("--stats", invocation.statistics, "Each node's statistics over the runs"),
      flag("--compare", invocation.compare,
           "The second of two runs, folders or groups against the first"),
      repeated("--correlate", "A,B", invocation.correlated,
               "Two metrics or metadata, for each node")
          ->delimiter(','),
      optional("--model", "KEY", invocation.model, "Each node's scaling law in this metadata"),
      flag("--time-series", invocation.time_series, "Each node in each iteration of a loop"),
      optional("--save", "FILE", invocation.save,
               "Write the runs to one Parquet file, to be read again"),
      optional("--why", "N", invocation.why, "Where launch N was put, and why")};
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) subjects[i]->excludes(subjects[j]);
  }

  for (const char* name : {"--select", "--intersection", "--having", "--metric"})
    command.get_option("--save")->excludes(name);  // runs are saved whole

  group = "With those";
  repeated("--percentiles", "LIST", invocation.percentiles, "For --stats, such as 5,95")
      ->delimiter(',')
      ->needs("--stats");
  optional("--fail-if-slower", "PERCENT", invocation.allowed_slowdown,
           "Exit with 1 if --compare is sure that a node is slower by more")
      ->needs("--compare");
  optional("--predict", "SIZE", invocation.predicted_size,
           "For --model (default: 8 times the largest)")
      ->needs("--model");

  group = "Output";
  command
      .add_option("-o,--output", invocation.output,
                  "The file to write; its ending gives the format")
      ->excludes("--save")
      ->group(group);
  optional("--format", "NAME", invocation.format,
           "tree, html, json, table, csv, tsv, jsonl, parquet or arrow");
  command.add_option("--color", invocation.colour, "auto, always or never")->group(group);
  flag("--full-names", invocation.full_names, "Do not shorten kernels' names in the tree");
  flag("--excel", invocation.excel, "Keep a spreadsheet from running CSV cells as formulas");
  command.callback([&invocation, &exit_status] { exit_status = run_profile_command(invocation); });
}

}  // namespace harrow::cli
