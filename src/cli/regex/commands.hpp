// The regex commands, as the help shows them.
#pragma once

#include "cli/regex/invocation.hpp"

namespace harrow::cli {

struct CommandText {
  Command command;
  const char* name;
  const char* summary;
  const char* example;
};

inline constexpr CommandText kCommands[] = {
    {Command::kExtract, "extract", "A column for each group of the first match",
     R"('" (?P<status>\d+) (?P<bytes>\d+)' access.log --types status:int,bytes:int -o out.parquet)"},
    {Command::kExtractAll, "extract-all", "A list of every match's groups",
     R"('(?P<key>\w+)=(?P<value>\S+)' app.log --format jsonl)"},
    {Command::kReplace, "replace", "Each row with its matches replaced",
     R"('(\d+)\.\d+\.\d+\.\d+' '\1.x.x.x' access.log)"},
    {Command::kGrep, "grep", "The rows that match",
     "-i 'bot|spider' visits.parquet --column agent"},
    {Command::kClassify, "classify", "The first rule that matches each row, and its groups",
     "--rules agents.jsonl visits.csv --column agent --keep"},
    {Command::kRedact, "redact", "Each row with what the rules match replaced",
     "--rules secrets.txt app.log -o clean.log --report hits.csv"},
    {Command::kPairs, "pairs", "A column for each key of key=value text",
     "app.log --types took:int,ts:timestamp -o out.parquet"},
    {Command::kContains, "contains", "Whether each row has a match", "'https?://' notes.txt"},
    {Command::kMatch, "match", "Whether each row starts with a match", R"('\d{4}-' app.log)"},
    {Command::kFullmatch, "fullmatch", "Whether each whole row matches", "'[0-9a-f]{40}' ids.txt"},
    {Command::kCount, "count", "The number of matches in each row", R"('\w+' notes.txt --keep)"},
    {Command::kFind, "find", "Where each row's first match starts, or -1", "ERROR app.log"},
    {Command::kFindAll, "findall", "A list of each row's matches", R"('#\w+' posts.txt)"},
    {Command::kSpans, "spans", "Where every match and group starts and ends", R"('\d+' notes.txt)"},
    {Command::kSplit, "split", "Each row cut at its matches", R"('\s*;\s*' tags.txt)"},
    {Command::kRsplit, "rsplit", "Each row cut at its last matches", "/ paths.txt --maxsplit 1"},
    {Command::kExplain, "explain", "The matchers that a pattern gets, why, and what they answer",
     R"('(\w+)@(\w+)' --operation findall)"},
};

}  // namespace harrow::cli
