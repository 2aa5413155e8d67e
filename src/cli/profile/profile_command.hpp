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
  std::vector<std::string> group_keys;
  std::vector<std::string> metrics;
  bool inclusive = false;
  bool exclusive = false;

  bool launches = false;
  bool metadata = false;
  bool unmatched = false;
  bool statistics = false;
  bool compare = false;
  std::optional<std::string> why;

  std::string output = "-";
  std::optional<std::string> format;
  std::string colour = "auto";
  bool full_names = false;
  bool excel = false;
};

void run_profile_command(const ProfileInvocation& invocation);

}  // namespace harrow::cli
