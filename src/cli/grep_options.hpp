// The options that grep has from its namesake.
#pragma once

#include <filesystem>

#include "cli/option_types.hpp"
#include "cli/regex/invocation.hpp"

namespace harrow::cli {

inline bool has_pattern_option(const CLI::App& app) {
  return app.count("-e") + app.count("-f") > 0;
}

/// To grep's users, `-o` means --only-matching, and what follows it is a pattern or an input. So it
/// names the output only where they would not have written it.
inline void add_short_output_of_grep(CLI::App& app, Invocation& invocation) {
  const auto refuse = [](const char* problem) {
    throw Error(std::string("-o FILE ") + problem +
                ": write --output FILE. It is not grep's --only-matching: write that in full");
  };
  CLI::Option* output = app.add_option_function<std::string>(
      "-o",
      [&app, &invocation, refuse](const std::string& path) {
        if (app.count("pattern") == 0) refuse("must come after the pattern and the files");
        invocation.output = path;
      },
      "The same as --output, after the pattern and the files");
  output->trigger_on_parse()->excludes("--output")->group("Output");
  app.parse_complete_callback([&app, &invocation, output, refuse] {
    const auto& order = app.parse_order();
    const auto given = std::ranges::find(order, output);
    if (given == order.end()) return;
    if (std::find(given, order.end(), app.get_option("file")) != order.end())
      refuse("must come after the pattern and the files");
    if (invocation.inputs.empty() && !has_pattern_option(app) &&
        std::filesystem::is_regular_file(invocation.output))
      refuse("would replace a file, and no input is named");
  });
}

inline void add_grep_options(CLI::App& app, Invocation& invocation) {
  GrepOptions& grep = invocation.grep;
  const auto add_count = [&](const char* names, auto set, const char* help) {
    return app.add_option_function<std::size_t>(names, set, help)->transform(whole_number());
  };
  const auto add_summary = [&](const char* names, Summary summary, const char* help) {
    const auto set = [&grep, summary] { grep.summary = std::max(grep.summary, summary); };
    return app.add_flag_callback(names, set, help)->excludes("--format");
  };
  for (CLI::Option* option : {
           app.add_option("-e,--regexp", grep.patterns, "A pattern. It may be repeated")
               ->allow_extra_args(false),
           app.add_option("-f,--patterns", grep.pattern_files, "A file with a pattern on each line")
               ->allow_extra_args(false),
           app.add_flag("-F,--fixed-strings", grep.is_fixed, "The patterns are plain text")
               ->excludes("--grok"),
           app.add_flag_callback(
               "-E,-P", [] {}, "Accepted out of habit: --dialect chooses the syntax"),
           app.add_flag("-w,--word-regexp", grep.whole_words, "Match only whole words"),
           app.add_flag("-x,--line-regexp", grep.whole_rows, "Match only whole rows"),
       }) {
    option->group("Pattern");
  }
  app.add_flag("-v,--invert-match", grep.invert, "Keep the rows that do not match");
  app.add_flag("--only-matching", grep.only_matching, "Give each match as a row");
  add_summary("-c,--count", Summary::kCounts, "Print only the number of rows, for each file");
  add_summary("-l,--files-with-matches", Summary::kFilesWithRows,
              "Print only the files that have a row");
  add_summary("-L,--files-without-match", Summary::kFilesWithoutRows, "Print only the other files");
  add_count(
      "-m,--max-count", [&grep](std::size_t rows) { grep.most_rows = rows; },
      "Leave each file after so many rows");
  add_count(
      "-C,--context", [&grep](std::size_t rows) { grep.before = grep.after = rows; },
      "Also keep so many lines on either side");
  add_count("-A,--after-context", [&grep](std::size_t rows) { grep.after = rows; }, "Or after");
  add_count("-B,--before-context", [&grep](std::size_t rows) { grep.before = rows; }, "Or before");
  app.add_flag("-r,--recursive", grep.is_recursive,
               "Search the lines of every file below the folders (default: this one)");
  app.get_option("pattern")->required(false);
  add_short_output_of_grep(app, invocation);
}

/// Once they are parsed.
inline void settle_grep_options(const CLI::App& app, Invocation& invocation) {
  GrepOptions& grep = invocation.grep;
  const bool has_argument = app.count("pattern") > 0;
  if (!has_pattern_option(app)) {
    if (!has_argument) throw CLI::RequiredError("pattern");
    grep.patterns = {invocation.pattern};
  } else if (has_argument) {
    invocation.inputs.insert(invocation.inputs.begin(), std::exchange(invocation.pattern, ""));
  }
  if (!grep.is_recursive) return;
  if (invocation.inputs.empty()) invocation.inputs = {"."};
  if (invocation.read.columns.empty() && !invocation.read.format)
    invocation.read.format = files::Format::kText;
}

}  // namespace harrow::cli
