// The command line's arguments.
#include <CLI/CLI.hpp>
#include <csignal>
#include <iostream>
#include <new>

#include "base/printable.hpp"
#include "cli/grep_options.hpp"
#include "cli/profile/profile_options.hpp"
#include "cli/regex/commands.hpp"
#include "cli/stream/stream_command.hpp"

namespace harrow::cli {
namespace {

constexpr int kFailure = 2;

When parse_when(const std::string& text) {
  if (text == "auto") return When::kAuto;
  if (text == "always" || text == "never") return text == "always" ? When::kAlways : When::kNever;
  throw Error("expected auto, always or never, not '" + printable(text) + "'");
}

OnError parse_on_error(const std::string& text) {
  if (text == "stop" || text == "null") return text == "stop" ? OnError::kThrow : OnError::kNull;
  throw Error("--on-error is stop or null, not '" + printable(text) + "'");
}

char parse_delimiter(const std::string& text) {
  if (text == "tab" || text == R"(\t)") return '\t';
  if (text.size() == 1 && text.find_first_of("\"\r\n") == std::string::npos) return text[0];
  throw Error("--delimiter is one ASCII character or 'tab', not '" + printable(text) + "'");
}

/// Nothing for `none`.
std::optional<char> parse_mark(const char* option, const std::string& text) {
  if (text == "none" || text.empty()) return {};
  if (text.size() == 1 && text != "\r" && text != "\n") return text[0];
  throw Error(std::string(option) + " is one ASCII character or 'none', not '" + printable(text) +
              "'");
}

void add_pattern_options(CLI::App& app, Command command, Invocation& invocation) {
  if (takes_rules(command)) {
    app.add_option("--rules", invocation.rules,
                   "A pattern on each line, or JSON Lines: name, pattern, flags, replacement")
        ->required()
        ->group("Pattern");
  } else {
    app.add_option("pattern", invocation.pattern,
                   "A regular expression; after -- if it starts with -")
        ->required();
  }
  add_read(app, "--dialect", invocation.dialect, parse_dialect,
           "python (default), re2 (DuckDB, PyArrow), rust (Polars) or java (Spark)")
      ->group("Pattern");
  app.add_flag("--grok", invocation.is_grok,
               "Patterns may have %{NAME}, %{NAME:field}, %{NAME:field:type}")
      ->group("Pattern");
  app.add_option("--definitions", invocation.definitions, "A file or folder of grok definitions")
      ->allow_extra_args(false)
      ->group("Pattern");
  const auto add_flag = [&](const char* names, Flags flag, const char* help) {
    app.add_flag_callback(
           names, [&invocation, flag] { invocation.flags |= flag; }, help)
        ->group("Pattern");
  };
  add_flag("-i,--ignore-case", kIgnoreCase, "Match letters in either case");
  add_flag("--multiline", kMultiline, "^ and $ also match at line breaks within a row");
  add_flag("--dotall", kDotAll, ". also matches a line break");
  add_flag("--ascii", kAscii, R"(\w, \d, \s, \b and -i know only ASCII)");
  add_flag("--ext-newline", kExtNewline, "CR, NEL, LS and PS are line breaks too");
  app.add_option("--max-compiled-bytes", invocation.limits.compiled_bytes,
                 "Raise the limit on its size")
      ->transform(whole_number())
      ->group("Pattern");
  app.add_option("--max-steps", invocation.limits.steps_per_row,
                 "Raise the limit for backreferences")
      ->transform(whole_number())
      ->group("Pattern");
  app.add_option("--device", invocation.device, "auto, cpu or cuda");
}

void add_input_options(CLI::App& app, Invocation& invocation) {
  files::ReadOptions& read = invocation.read;
  app.add_option("file", invocation.inputs,
                 "Files or folders, compressed or not; none or - is standard input");
  for (CLI::Option* option : {
           app.add_option("--column", read.columns,
                          "A column to match, or a.b for a nested field. It may be repeated")
               ->allow_extra_args(false),
           add_read(app, "--record-start", invocation.record_start, as_it_is,
                    "A row of text begins at each line that this matches at its start"),
           app.add_option("--max-record-bytes", read.most_record_bytes,
                          "Raise the limit on such a row (default: 16 MiB)")
               ->transform(whole_number()),
           add_read(app, "--input-format", read.format, files::parse_format,
                    "text, csv, tsv or jsonl (default: by the name's ending)"),
           add_read(app, "--encoding", read.encoding, as_it_is,
                    "Such as windows-1252 (default: by the byte order mark, else UTF-8)"),
           add_read(app, "--delimiter", read.delimiter, parse_delimiter,
                    "Between CSV cells (default: , ; | or tab, by the header)"),
           app.add_option_function<std::string>(
               "--quote",
               [&read](const std::string& text) {
                 read.quoting.quote = parse_mark("--quote", text);
                 read.is_quote_settled = true;
               },
               "Round CSV cells: a character (default: \") or none"),
           app.add_option_function<std::string>(
               "--escape",
               [&read](const std::string& text) {
                 read.quoting.escape = parse_mark("--escape", text);
                 read.is_escape_settled = true;
               },
               "Before a quote in a CSV cell: a character, or none if that is doubled"),
           app.add_option("--skip-rows", read.skip_rows,
                          "Lines to skip at the start of each file of text")
               ->transform(whole_number()),
           app.add_flag_callback(
               "--no-header", [&read] { read.has_header = false; },
               "CSV has no header: the names are column1, column2, ..."),
           app.add_flag("--binary", read.binary, "Read text as binary columns"),
       }) {
    option->group("Input");
  }
}

void add_output_options(CLI::App& app, Command command, Invocation& invocation) {
  for (CLI::Option* option : {
           app.add_option(command == Command::kGrep ? "--output" : "-o,--output", invocation.output,
                          "The file to write; its ending gives the format and compression"),
           add_read(app, "--format", invocation.format, files::parse_format,
                    "text, table, csv, tsv, jsonl, parquet or arrow, in its normal form"),
           app.add_flag("-H,--with-file", invocation.with_file, "Add a column source_file"),
           app.add_flag("-n,--with-line", invocation.with_line, "Add a column source_line"),
           app.add_flag("--excel", invocation.excel,
                        "Keep a spreadsheet from running CSV cells as formulas"),
           add_read(app, "--progress", invocation.progress, parse_when, "auto, always or never"),
           app.add_flag("-q,--quiet", invocation.quiet, "Print only errors on standard error"),
       }) {
    option->group("Output");
  }
}

void add_field_options(CLI::App& app, Invocation& invocation) {
  app.add_option("--types", invocation.types,
                 "NAME:TYPE, with commas: int, float, bool, date[%d/%m/%Y], timestamp[...]")
      ->allow_extra_args(false);
  add_read(app, "--on-error", invocation.on_error, parse_on_error,
           "For a value that does not convert: stop (default) or null");
  add_read(
      app, "--year", invocation.year, [](const std::string& text) { return Year(text); },
      "For times without one: a number, or recent for the latest that is past");
  add_read(
      app, "--timezone", invocation.zone, [](const std::string& text) { return TimeZone(text); },
      "Of times that name no zone, such as Europe/Berlin. They are then written in UTC");
}

void add_operation_options(CLI::App& app, Command command, Invocation& invocation) {
  if (command == Command::kGrep) {
    add_grep_options(app, invocation);
    add_read(app, "--color", invocation.colour, parse_when,
             "Colour the matches: auto, always or never");
    return;
  }
  app.add_flag("--keep", invocation.keep, "Keep the text column beside the result");
  if (command != Command::kExtract && command != Command::kPairs)
    app.add_option("--name", invocation.result_name, "The result's name");
  if (makes_fields(command) || command == Command::kExtractAll) add_field_options(app, invocation);
  if (makes_fields(command)) {
    add_read(app, "--unmatched", invocation.unmatched, as_it_is,
             "Move the rows without a match to this file");
  }
  if (command == Command::kPairs) {
    app.add_option("--keys", invocation.keys, "With commas (default: all that there are)")
        ->delimiter(',')
        ->allow_extra_args(false);
  } else if (command == Command::kExtract || command == Command::kExtractAll) {
    app.add_option("--groups", invocation.groups,
                   "Names or numbers, with commas (default: named ones)")
        ->delimiter(',')
        ->allow_extra_args(false);
  } else if (command == Command::kReplace) {
    app.add_option("--count", invocation.replace.count, "The most matches to replace in a row")
        ->transform(whole_number());
    app.add_flag("--literal", invocation.replace.literal, "The replacement is not a template");
  } else if (command == Command::kRedact) {
    invocation.replacement = "[REDACTED]";
    app.add_option("--replacement", invocation.replacement,
                   "For rules without their own (default: [REDACTED])");
    add_read(app, "--report", invocation.report, as_it_is,
             "Write which rule hit where to this file");
    app.add_option("--max-block-bytes", invocation.most_block_bytes,
                   "Raise the limit on a match across lines (default: 16 MiB)")
        ->transform(whole_number());
    app.get_option("--column")
        ->description("A column to redact, or a.b (default: every string). It may be repeated");
  } else if (command == Command::kSplit || command == Command::kRsplit) {
    app.add_option("--maxsplit", invocation.split.maxsplit, "The most matches to cut a row at")
        ->transform(whole_number());
  }
}

void define_command(CLI::App& app, const CommandText& text, Invocation& invocation,
                    int& exit_status) {
  app.footer(std::string("Example:\n  harrow ") + text.name + " " + text.example);
  if (text.command != Command::kPairs) add_pattern_options(app, text.command, invocation);
  app.add_option("--threads", invocation.threads, "The most threads to use (default: every core)")
      ->transform(whole_number());
  if (text.command == Command::kReplace) {
    app.add_option("replacement", invocation.replacement, R"(\1 and \g<name> stand for groups)")
        ->required();
  }
  if (text.command == Command::kExplain) {
    app.add_option("--operation", invocation.explained_operation,
                   "Default: extract if the pattern has groups, else contains");
    add_input_options(app, invocation);
    app.get_option("file")->description(
        "Files to run it on, to tell the rows that each matcher answers");
  } else {
    add_input_options(app, invocation);
    add_output_options(app, text.command, invocation);
    add_operation_options(app, text.command, invocation);
  }
  app.callback([&] {
    invocation.command = text.command;
    if (text.command == Command::kGrep) settle_grep_options(app, invocation);
    invocation.is_grok = invocation.is_grok || !invocation.definitions.empty();
    if (invocation.read.quoting.escape == invocation.read.quoting.quote)
      invocation.read.quoting.escape.reset();
    if (invocation.result_name.empty() && (!rewrites(invocation.command) || invocation.keep)) {
      invocation.result_name = text.command == Command::kClassify ? "rule" : text.name;
      std::ranges::replace(invocation.result_name, '-', '_');
    }
    exit_status = run_command(invocation);
  });
}

/// CLI11 takes an argument `[a,b]` for a list. A NUL, which no argument can hold, hides the closing
/// bracket from it, and comes off again before any value is used.
void keep_brackets(CLI::App& app) {
  for (CLI::Option* option : app.get_options()) {
    option->transform([](const std::string& text) { return text.substr(0, text.find('\0')); });
  }
  for (CLI::App* command : app.get_subcommands({})) keep_brackets(*command);
}

/// Returns false if only help was asked for.
bool parse(CLI::App& app, int argc, char** argv) {
  std::vector<std::string> last_first(std::reverse_iterator(argv + argc),
                                      std::reverse_iterator(argv + 1));
  for (std::string& argument : last_first) {
    if (argument.starts_with('[') && argument.ends_with(']')) argument += '\0';
  }
  keep_brackets(app);
  try {
    app.parse(last_first);
    return true;
  } catch (const CLI::Success& request) {
    app.exit(request);
    return false;
  } catch (const CLI::ParseError& error) {
    throw Error(printable(error.what()) + " (see --help)");
  }
}

int run(int argc, char** argv) {
  Invocation invocation;
  int exit_status = 0;
  // A regex command is parsed on its own, since a subcommand gives `++` a meaning.
  for (const CommandText& text : kCommands) {
    if (argc < 2 || std::string_view(argv[1]) != text.name) continue;
    CLI::App command(text.summary, std::string("harrow ") + text.name);
    define_command(command, text, invocation, exit_status);
    const auto recording = add_profile_option(command, invocation.profile);
    if (parse(command, argc - 1, argv + 1)) recording->finish(text.name, invocation.pattern);
    return exit_status;
  }
  CLI::App app("Regular expressions over whole columns of text.", "harrow");
  app.set_version_flag("--version", "harrow " HARROW_VERSION);
  for (const CommandText& text : kCommands) app.add_subcommand(text.name, text.summary);
  add_stream_command(app, exit_status);
  ProfileInvocation profile_invocation;
  add_profile_command(app, profile_invocation, exit_status);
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
