#pragma once

#include <optional>
#include <string>
#include <vector>

namespace harrow::cli {

/// What the arguments of `harrow profile` ask for.
struct ProfileInvocation {
  std::vector<std::string> files;
  std::vector<std::string> reports;
  bool strict = false;
  std::optional<std::string> peak_file;
  std::optional<std::string> max_decompressed_bytes;

  std::vector<std::string> conditions;
  std::vector<std::string> paths;
  bool intersection = false;
  std::vector<std::string> statistic_conditions;
  std::vector<std::string> group_keys;
  std::vector<std::string> metrics;
  bool inclusive = false;
  bool exclusive = false;

  bool launches = false;
  bool metadata = false;
  bool unmatched = false;
  bool statistics = false;
  bool compare = false;
  bool time_series = false;
  std::optional<std::string> why;
  std::optional<std::string> model;
  std::optional<std::string> save;
  std::vector<std::string> correlated;

  std::vector<std::string> percentiles;
  std::optional<std::string> allowed_slowdown;
  std::optional<std::string> predicted_size;

  std::string output = "-";
  std::optional<std::string> format;
  std::string colour = "auto";
  bool full_names = false;
  bool excel = false;
};

/// Returns the exit status.
int run_profile_command(const ProfileInvocation& invocation);

}  // namespace harrow::cli
