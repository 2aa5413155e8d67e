// The command line's arguments.
#include <CLI/CLI.hpp>
#include <csignal>
#include <iostream>
#include <new>

#include "cli/job.hpp"
#include "cli/profile_options.hpp"
#include "cli/stream_command.hpp"
#include "regex/syntax/printable.hpp"

namespace harrow::cli {
namespace {

constexpr int kFailure = 2;

struct CommandText {
  Command command;
  const char* name;
  const char* summary;
  const char* example;
};

constexpr CommandText kCommands[] = {
    {Command::kExtract, "extract", "A column for each group of the first match",
     R"('(?P<verb>GET|POST) (?P<path>\S+)' access.log -o requests.parquet)"},
    {Command::kExtractAll, "extract-all", "A list of every match's groups",
     R"('(?P<key>\w+)=(?P<value>\S+)' app.log --format jsonl)"},
    {Command::kReplace, "replace", "Each row with its matches replaced",
     R"('(\d+)\.\d+\.\d+\.\d+' '\1.x.x.x' access.log)"},
    {Command::kGrep, "grep", "The rows that match",
     "-i 'bot|spider' visits.parquet --column agent"},
    {Command::kContains, "contains", "Whether each row has a match", "'https?://' notes.txt"},
    {Command::kMatch, "match", "Whether each row starts with a match", R"('\d{4}-' app.log)"},
    {Command::kFullmatch, "fullmatch", "Whether each whole row matches", "'[0-9a-f]{40}' ids.txt"},
    {Command::kCount, "count", "The number of matches in each row", R"('\w+' notes.txt --keep)"},
    {Command::kFind, "find", "Where each row's first match starts, or -1", "ERROR app.log"},
    {Command::kFindAll, "findall", "A list of each row's matches", R"('#\w+' posts.txt)"},
    {Command::kSpans, "spans", "Where every match and group starts and ends", R"('\d+' notes.txt)"},
    {Command::kSplit, "split", "Each row cut at its matches", R"('\s*;\s*' tags.txt)"},
    {Command::kRsplit, "rsplit", "Each row cut at its last matches", "/ paths.txt --maxsplit 1"},
    {Command::kExplain, "explain", "The matchers that a pattern gets, and why",
     R"('(\w+)@(\w+)' --operation findall)"},
};

CLI::Validator whole_number() {
  const auto to_decimal = [](std::string& text) -> std::string {
    if (text.empty() || text.find_first_not_of("0123456789") != std::string::npos) {
      return "expected a whole number, not '" + text + "'";
    }
    text.erase(0, std::min(text.find_first_not_of('0'), text.size() - 1));  // else read as octal
    return "";
  };
  return {to_decimal, ""};
}

void add_pattern_options(CLI::App& app, Job& job) {
  app.add_option("pattern", job.pattern, "As for Python's re; after -- if it starts with -")
      ->required();
  const auto add_flag = [&](const char* names, Flags flag, const char* help) {
    app.add_flag_callback(names, [&job, flag] { job.flags |= flag; }, help)->group("Pattern");
  };
  add_flag("-i,--ignore-case", kIgnoreCase, "Match letters in either case");
  add_flag("--multiline", kMultiline, "^ and $ also match at line breaks within a row");
  add_flag("--dotall", kDotAll, ". also matches a line break");
  add_flag("--ascii", kAscii, R"(\w, \d, \s, \b and -i know only ASCII)");
  add_flag("--ext-newline", kExtNewline, "CR, NEL, LS and PS are line breaks too");
  app.add_option("--max-compiled-bytes", job.limits.compiled_bytes, "Raise the limit on its size")
      ->transform(whole_number())
      ->group("Pattern");
  app.add_option("--threads", job.threads, "The most threads to use (default: every core)")
      ->transform(whole_number());
  app.add_option("--device", job.device, "auto, cpu or cuda");
}

void add_file_options(CLI::App& app, Job& job) {
  app.add_option("file", job.inputs, "Text, Parquet or Arrow; none or - is standard input");
  const auto add_optional = [&](const char* name, std::optional<std::string>& to,
                                const char* help) {
    app.add_option_function<std::string>(
           name, [&to](const std::string& text) { to = text; }, help)
        ->group("Files");
  };
  add_optional("--column", job.column, "The column to match, if a table has several of text");
  app.add_flag("--binary", job.binary, "Read text files as a binary column")->group("Files");
  app.add_option("-o,--output", job.output, "The file to write; its ending gives the format")
      ->group("Files");
  add_optional("--format", job.format, "text, table, csv, tsv, jsonl, parquet or arrow");
  app.add_flag("--excel", job.excel, "Keep a spreadsheet from running CSV cells as formulas")
      ->group("Files");
}

void add_operation_options(CLI::App& app, Command command, Job& job) {
  if (command == Command::kGrep) {
    app.add_flag("-v,--invert-match", job.invert, "Keep the rows that do not match");
    app.add_flag("-c,--count", job.count_only, "Print only the number of rows, for each file")
        ->excludes("--format");
    return;
  }
  app.add_flag("--keep", job.keep, "Keep the text column beside the result");
  if (command != Command::kExtract) app.add_option("--name", job.result_name, "The result's name");
  if (command == Command::kExtract || command == Command::kExtractAll) {
    app.add_option("--groups", job.groups, "Names or numbers, with commas (default: named ones)")
        ->delimiter(',')
        ->allow_extra_args(false);
  } else if (command == Command::kReplace) {
    app.add_option("--count", job.replace.count, "The most matches to replace in a row")
        ->transform(whole_number());
    app.add_flag("--literal", job.replace.literal, "The replacement is not a template");
  } else if (command == Command::kSplit || command == Command::kRsplit) {
    app.add_option("--maxsplit", job.split.maxsplit, "The most matches to cut a row at")
        ->transform(whole_number());
  }
}

void define_command(CLI::App& app, const CommandText& text, Job& job, int& exit_status) {
  app.footer(std::string("Example:\n  harrow ") + text.name + " " + text.example);
  add_pattern_options(app, job);
  if (text.command == Command::kReplace) {
    app.add_option("replacement", job.replacement, R"(\1 and \g<name> stand for groups)")
        ->required();
  }
  if (text.command == Command::kExplain) {
    app.add_option("--operation", job.explained_operation,
                   "Default: extract if the pattern has groups, else contains");
  } else {
    add_file_options(app, job);
    add_operation_options(app, text.command, job);
  }
  app.callback([&] {
    job.command = text.command;
    if (job.result_name.empty() && (text.command != Command::kReplace || job.keep)) {
      job.result_name = text.name;
      std::ranges::replace(job.result_name, '-', '_');
    }
    exit_status = run_job(job);
  });
}

/// Returns false if only help was asked for.
bool parse(CLI::App& app, int argc, char** argv) {
  try {
    app.parse(argc, argv);
    return true;
  } catch (const CLI::Success& request) {
    app.exit(request);
    return false;
  } catch (const CLI::ParseError& error) {
    throw Error(regex::printable(error.what()) + " (see --help)");
  }
}

int run(int argc, char** argv) {
  Job job;
  int exit_status = 0;
  // A regex command is parsed on its own, since a subcommand gives `++` a meaning.
  for (const CommandText& text : kCommands) {
    if (argc < 2 || std::string_view(argv[1]) != text.name) continue;
    CLI::App command(text.summary, std::string("harrow ") + text.name);
    define_command(command, text, job, exit_status);
    const auto recording = add_profile_option(command);
    if (parse(command, argc - 1, argv + 1)) recording->finish(text.name, job.pattern);
    return exit_status;
  }
  CLI::App app("Regular expressions over whole columns of text.", "harrow");
  app.set_version_flag("--version", "harrow " HARROW_VERSION);
  for (const CommandText& text : kCommands) app.add_subcommand(text.name, text.summary);
  add_stream_command(app, exit_status);
  ProfileJob profile_job;
  add_profile_command(app, profile_job);
  app.require_subcommand(0, 1);
  if (!parse(app, argc, argv) || !app.get_subcommands().empty()) return exit_status;
  std::cerr << app.help();
  return kFailure;
}

}  // namespace
}  // namespace harrow::cli

int main(int argc, char** argv) {
  // A closed pipe ends the program quietly, even if its parent ignored the signal.
  std::signal(SIGPIPE, SIG_DFL);
  try {
    return harrow::cli::run(argc, argv);
  } catch (const std::bad_alloc&) {
    std::cerr << "harrow: out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << "harrow: " << error.what() << '\n';
  }
  return harrow::cli::kFailure;
}
