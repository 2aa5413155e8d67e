#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "files/values/read_options.hpp"
#include "harrow/regex/pattern.hpp"
#include "harrow/regex/values.hpp"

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
  kClassify,
  kRedact,
  kPairs,
  kExplain,
};

constexpr bool takes_rules(Command command) {
  return command == Command::kClassify || command == Command::kRedact;
}

/// Whether a row without a match has nothing but nulls to show for it.
constexpr bool makes_fields(Command command) {
  return command == Command::kExtract || command == Command::kClassify ||
         command == Command::kPairs;
}

/// Whether the result is the text itself, with its matches replaced.
constexpr bool rewrites(Command command) {
  return command == Command::kReplace || command == Command::kRedact;
}

/// For what suits a terminal only.
enum class When : std::uint8_t { kAuto, kAlways, kNever };

/// What grep prints in place of the rows.
enum class Summary : std::uint8_t { kNone, kCounts, kFilesWithRows, kFilesWithoutRows };

struct GrepOptions {
  bool has_context() const {
    return (before || after) && summary == Summary::kNone && !only_matching;
  }

  /// With these, the first argument is an input.
  std::vector<std::string> patterns;
  std::vector<std::string> pattern_files;
  bool is_fixed = false;
  bool whole_words = false;
  bool whole_rows = false;
  bool invert = false;
  bool only_matching = false;
  bool is_recursive = false;
  Summary summary = Summary::kNone;
  std::optional<std::size_t> most_rows;  // of each file
  std::optional<std::size_t> before;
  std::optional<std::size_t> after;
};

/// What the arguments of a regex command ask for.
struct Invocation {
  Command command{};
  std::string pattern;
  std::string rules;
  bool is_grok = false;
  std::vector<std::string> definitions;
  Dialect dialect = Dialect::kPython;
  Flags flags = 0;
  Limits limits;
  std::size_t threads = 0;
  std::string device = "auto";

  std::vector<std::string> inputs;
  files::ReadOptions read;
  std::optional<std::string> record_start;

  std::string output = "-";
  std::optional<files::Format> format;
  std::string result_name;  // empty keeps the input column's
  bool keep = false;
  bool with_file = false;
  bool with_line = false;
  bool excel = false;
  std::optional<std::string> unmatched;
  std::optional<std::string> report;
  std::optional<std::string> profile;
  When colour = When::kAuto;
  When progress = When::kAuto;
  bool quiet = false;

  std::vector<std::string> groups;
  std::vector<std::string> types;
  OnError on_error = OnError::kThrow;
  std::optional<Year> year;
  std::optional<TimeZone> zone;
  std::vector<std::string> keys;
  std::string replacement;
  std::size_t most_block_bytes = std::size_t{16} << 20;
  ReplaceOptions replace;
  SplitOptions split;
  GrepOptions grep;
  std::string explained_operation;
};

/// Returns the exit status. Errors are thrown.
int run_command(Invocation invocation);

}  // namespace harrow::cli
