// Finding the files that names stand for, and pairing reports with profiles.
#pragma once

#include <string>
#include <vector>

namespace harrow::profile {

/// The path itself, or what a folder holds: its profiles, or if it has none its reports.
std::vector<std::string> files_at(const std::string& path);
/// Likewise, but only reports.
std::vector<std::string> reports_at(const std::string& path);

/// Each file's report, or "".
std::vector<std::string> pair_reports(const std::vector<std::string>& files,
                                      const std::vector<std::string>& reports);

}  // namespace harrow::profile
