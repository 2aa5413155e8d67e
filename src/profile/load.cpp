// From file names to runs: finding the files, pairing reports with profiles, reading and joining.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <filesystem>
#include <thread>
#include <unordered_map>

#include "profile/join/join.hpp"
#include "profile/read/readers.hpp"

namespace harrow::profile {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> expand_folders(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    std::error_code error;
    if (!fs::is_directory(path, error)) {
      files.push_back(path);
      continue;
    }
    const auto first = static_cast<std::ptrdiff_t>(files.size());
    for (fs::recursive_directory_iterator entry(path, error), end; !error && entry != end;
         entry.increment(error)) {
      if (entry->path().extension() == ".cali") files.push_back(entry->path());
    }
    if (error) fail(path, ": ", error.message());
    if (std::ssize(files) == first) fail(path, ": this folder holds no .cali file");
    std::sort(files.begin() + first, files.end());
  }
  return files;
}

using Key = std::string (*)(const fs::path&);

/// Each file's report or "", if the key gives every report a profile of its own.
std::optional<std::vector<std::string>> pair_by(Key key, const std::vector<std::string>& files,
                                                const std::vector<std::string>& reports) {
  std::unordered_map<std::string, std::vector<std::size_t>> files_of_key;
  for (std::size_t i = 0; i < files.size(); ++i) files_of_key[key(files[i])].push_back(i);
  std::vector<std::string> paired(files.size());
  for (const std::string& report : reports) {
    const std::vector<std::size_t>& found = files_of_key[key(report)];
    if (found.size() != 1 || !paired[found[0]].empty()) return std::nullopt;
    paired[found[0]] = report;
  }
  return paired;
}

std::vector<std::string> pair_reports(const std::vector<std::string>& files,
                                      const std::vector<std::string>& reports) {
  if (reports.empty()) return std::vector<std::string>(files.size());
  if (std::ranges::count(reports, "") > 0) fail("the name of a report is empty");
  const Key keys[] = {[](const fs::path& path) {
                        return fs::absolute(path).lexically_normal().replace_extension().string();
                      },
                      [](const fs::path& path) { return path.stem().string(); },
                      [](const fs::path& path) {
                        return fs::absolute(path).lexically_normal().parent_path().string();
                      }};
  for (const Key key : keys) {
    if (auto paired = pair_by(key, files, reports)) return std::move(*paired);
  }
  if (reports.size() == files.size()) return reports;
  fail("cannot pair ", counted(reports.size(), "report", "reports"), " with ",
       counted(files.size(), "profile", "profiles"),
       ": give one for each in the same order, or give each the name or the folder of its profile");
}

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

Run load_run(const std::string& file, const std::string& report_file, const LoadOptions& options,
             const SharedPool& pool) {
  const auto read = [&](const std::string& name) {
    return read_any(read_file(name), name, pool, options.max_decompressed_bytes);
  };
  auto contents = read(file);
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
    contents = read(report_file);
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

}  // namespace

Ensemble Ensemble::load(const std::vector<std::string>& paths, const LoadOptions& options) {
  const std::vector<std::string> files = expand_folders(paths);
  if (files.empty()) fail("there are no files to read");
  const double peak = options.peak_bandwidth.value_or(1);
  if (!std::isfinite(peak) || peak <= 0) fail("the peak bandwidth must be a positive number");
  const std::vector<std::string> reports = pair_reports(files, options.reports);
  const bool is_reordered = options.reports.size() == files.size() && options.reports != reports;

  const auto pool = std::make_shared<TextPool>();
  std::vector<std::shared_ptr<const Run>> runs(files.size());
  // Files are taken in order, so the first bad one is always reached and is the one reported.
  std::vector<std::exception_ptr> errors(files.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = 0; (i = next++) < files.size();) {
      try {
        Run run = load_run(files[i], reports[i], options, pool);
        if (is_reordered && reports[i] != options.reports[i]) {
          run.warnings.push_back("paired with " + run.report->file + " by name, not by order");
        }
        runs[i] = std::make_shared<const Run>(std::move(run));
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
  return Ensemble(std::move(runs));
}

}  // namespace harrow::profile
