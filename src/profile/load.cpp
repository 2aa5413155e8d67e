// From files to runs: reading them side by side, and joining each report to its profile.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <thread>

#include "profile/inputs.hpp"
#include "profile/join/join.hpp"
#include "profile/read/readers.hpp"

namespace harrow::profile {
namespace {

void attach(Run& run, Report report) {
  report.file = valid_utf8(report.file);
  run.metadata.insert(run.metadata.end(), report.metadata.begin(), report.metadata.end());
  for (const Reading& reading : report.launches[0].readings) {
    if (report.metrics[reading.metric].name != "device__attribute_display_name") continue;
    append_value(reading.value, run.metadata.emplace_back("ncu.device", "").second);
  }
  run.report = std::make_shared<const Report>(std::move(report));
}

void require_every_match(const Run& run) {
  std::size_t count = 0;
  const Match* first = nullptr;
  for (const Match& match : run.matches) {
    if (match.node) continue;
    count += match.launches.size();
    if (first == nullptr) first = &match;
  }
  if (first == nullptr) return;
  fail(run.report->file, ": ", counted(count, "launch has", "launches have"), " no match in ",
       run.file, "; the first is launch ", first->launches[0], ": ", first->reason);
}

Run load_run(const std::string& file, std::string_view bytes, const std::string& report_file,
             const LoadOptions& options, const SharedPool& pool) {
  auto contents = read_any(bytes, file, pool, options.max_decompressed_bytes);
  Run run{.pool = pool};
  if (Report* report = std::get_if<Report>(&contents)) {
    if (!report_file.empty()) fail(file, ": this is a report, so no other can be joined to it");
    run.file = valid_utf8(file);
    attach(run, std::move(*report));
    build_tree_from_launches(run);
  } else {
    run = std::get<Run>(std::move(contents));
    run.file = valid_utf8(file);
  }
  if (!report_file.empty()) {
    contents = read_any(read_file(report_file), report_file, pool, options.max_decompressed_bytes);
    if (!std::holds_alternative<Report>(contents)) {
      fail(report_file, ": line 1: this is a Caliper profile, not a report of Nsight Compute");
    }
    attach(run, std::get<Report>(std::move(contents)));
    match_launches(run);
    if (options.strict) require_every_match(run);
  }
  if (run.report) add_counters(run);
  add_bandwidths(run, options.peak_bandwidth);
  return run;
}

std::vector<Run> load_file(const std::string& file, const std::string& report_file,
                           const LoadOptions& options, const SharedPool& pool) {
  const std::string bytes = read_file(file);
  std::vector<Run> runs;
  if (!bytes.starts_with(kParquetMagic)) {
    runs.push_back(load_run(file, bytes, report_file, options, pool));
    return runs;
  }
  if (!options.read_parquet) fail(file, ": saved runs need LoadOptions::read_parquet");
  if (!report_file.empty() || options.peak_bandwidth)
    fail(file, ": saved runs are complete: give reports and the peak when saving them");
  Table table;
  try {
    table = options.read_parquet(bytes);
  } catch (const Error& error) {
    fail(file, ": ", error.what());
  }
  runs = read_archive(table, file, pool);
  if (options.strict) std::ranges::for_each(runs, require_every_match);
  return runs;
}

}  // namespace

Ensemble Ensemble::load(const std::vector<std::string>& paths, const LoadOptions& options) {
  std::vector<std::string> files;
  std::vector<std::string> sources;
  for (const std::string& path : paths) {
    std::ranges::move(files_at(path), std::back_inserter(files));
    sources.resize(files.size(), valid_utf8(path));
  }
  std::vector<std::string> given;
  for (const std::string& path : options.reports)
    std::ranges::move(reports_at(path), std::back_inserter(given));
  if (files.empty()) fail("there are no files to read");
  const double peak = options.peak_bandwidth.value_or(1);
  if (!std::isfinite(peak) || peak <= 0) fail("the peak bandwidth must be a positive number");
  const std::vector<std::string> reports = pair_reports(files, given);
  const bool is_reordered = given.size() == files.size() && given != reports;

  const auto pool = std::make_shared<TextPool>();
  std::vector<std::vector<Run>> of_file(files.size());
  // Files are taken in order, so the first bad one is always reached and is the one reported.
  std::vector<std::exception_ptr> errors(files.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = 0; (i = next++) < files.size();) {
      try {
        of_file[i] = load_file(files[i], reports[i], options, pool);
      } catch (...) {
        errors[i] = std::current_exception();
        next = files.size();
      }
    }
  };
  {
    constexpr unsigned kMostThreads = 8;  // more would only queue at the pool of names
    const unsigned threads = std::min(kMostThreads, std::thread::hardware_concurrency());
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 < std::min<std::size_t>(threads, files.size()))
      helpers.emplace_back(work);
    work();
  }
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
  std::vector<std::shared_ptr<const Run>> runs;
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (Run& run : of_file[i]) {
      run.source = sources[i];
      if (is_reordered && reports[i] != given[i])
        run.warnings.push_back("paired with " + run.report->file + " by name, not by order");
      runs.push_back(std::make_shared<const Run>(std::move(run)));
    }
  }
  return Ensemble(std::move(runs));
}

}  // namespace harrow::profile
