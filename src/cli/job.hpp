#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harrow/regex/pattern.hpp"

namespace harrow::cli {

enum class Command : std::uint8_t {
  kContains,
  kMatch,
  kFullmatch,
  kCount,
  kFind,
  kFindAll,
  kExtract,
  kExtractAll,
  kSpans,
  kReplace,
  kSplit,
  kRsplit,
  kGrep,
  kExplain,
};

/// What the arguments of a regex command ask for.
struct Job {
  Command command{};
  std::string pattern;
  Flags flags = 0;
  Limits limits;
  std::size_t threads = 0;
  std::string device = "auto";

  std::vector<std::string> inputs;
  std::optional<std::string> column;
  bool binary = false;

  std::string output = "-";
  std::optional<std::string> format;
  std::string result_name;  // empty keeps the input column's
  bool keep = false;
  bool excel = false;

  std::vector<std::string> groups;
  std::string replacement;
  ReplaceOptions replace;
  SplitOptions split;
  bool invert = false;
  bool count_only = false;
  std::string explained_operation;
};

/// Returns the exit status. Errors are thrown.
int run_job(const Job& job);

}  // namespace harrow::cli
