#include "profile/inputs.hpp"

#include <algorithm>
#include <filesystem>
#include <span>
#include <unordered_map>

#include "profile/read/readers.hpp"

namespace harrow::profile {
namespace {

namespace fs = std::filesystem;

/// A file is known by its ending. JSON and CSV are put to many uses, so those must have a mark too.
struct FileKind {
  std::vector<std::string_view> endings;
  std::string_view mark;
};

/// A folder often has each run in several forms, and only the first of these kinds then counts.
const FileKind kFileKinds[] = {{{".cali"}, ""},
                               {{".json"}, "\"column_metadata\""},
                               {{".ncu-rep", ".ncu-repz"}, ""},
                               {{".csv"}, "kernel name"}};
constexpr std::size_t kKindsOfProfile = 2;

std::vector<std::string> expand(const std::string& path, std::span<const FileKind> kinds,
                                const char* wanted) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return {path};
  std::vector<fs::path> all;
  for (fs::recursive_directory_iterator entry(path, error), end; !error && entry != end;
       entry.increment(error)) {
    // Such as the ._ files of macOS, and a notebook's checkpoints.
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else {
      all.push_back(entry->path());
    }
  }
  if (error) fail(path, ": ", error.message());
  std::vector<std::string> files;
  for (const FileKind& kind : kinds) {
    for (const fs::path& file : all) {
      if (std::ranges::count(kind.endings, lower_case(file.extension().string())) == 0) continue;
      if (kind.mark.empty() || contains(lower_case(read_file(file)), kind.mark))
        files.push_back(file);
    }
    if (files.empty()) continue;
    std::ranges::sort(files);
    return files;
  }
  fail(path, ": this folder holds no ", wanted);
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

}  // namespace

std::vector<std::string> files_at(const std::string& path) {
  return expand(path, kFileKinds, ".cali file, nor any other profile or report");
}

std::vector<std::string> reports_at(const std::string& path) {
  return expand(path, std::span(kFileKinds).subspan(kKindsOfProfile), "report of Nsight Compute");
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

}  // namespace harrow::profile
