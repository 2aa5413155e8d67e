#include <algorithm>
#include <charconv>

#include "cli/operation.hpp"
#include "files/identify.hpp"
#include "files/input_paths.hpp"

namespace harrow::cli {
namespace {

Extractor compile_grok(const Job& job) {
  return read_grok(job).compile(job.pattern, job.flags, job.limits);
}

/// Those asked for, else the named ones, else all.
ExtractOptions choose_groups(const Job& job, const Pattern& pattern) {
  ExtractOptions options;
  for (const std::string& name : job.groups.empty() ? pattern.group_names() : job.groups) {
    if (name.empty() && job.groups.empty()) continue;
    int number = 0;
    const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number);
    const bool is_number = error == std::errc() && end == name.data() + name.size();
    options.groups.push_back(is_number ? Group(number) : Group(name));
  }
  return options;
}

Extractor untyped_extractor(const Job& job) {
  if (!job.is_grok) {
    const Pattern pattern = compile_pattern(job);
    return Extractor(pattern, choose_groups(job, pattern));
  }
  Extractor extractor = compile_grok(job);
  if (!job.groups.empty()) extractor.keep_only(job.groups);
  return extractor;
}

Operation extract_operation(const Job& job, Device device) {
  Extractor extractor = untyped_extractor(job);
  for (const std::string& list : job.types) extractor.set_types(list);
  if (job.year) extractor.set_year(*job.year);
  return [extractor, &job, device](const Column& column) {
    const Records records = extractor.extract(column, job.on_error, device);
    Answer answer{.matches = to_arrow(records.matches)};
    for (const auto& values : records.columns) {
      answer.columns.emplace_back(
          extractor.fields()[answer.columns.size()].name,
          std::visit([](const auto& result) { return to_arrow(result); }, values));
      if (const auto* typed = std::get_if<Values>(&values)) answer.failures += typed->failures();
    }
    return answer;
  };
}

Array run(const Job& job, const Pattern& pattern, const Column& column, Device device) {
  switch (job.command) {
    case Command::kMatch: return pattern.match(column, device);
    case Command::kFullmatch: return pattern.fullmatch(column, device);
    case Command::kCount: return pattern.count(column, device);
    case Command::kFind: return pattern.find(column, device);
    case Command::kFindAll: return pattern.findall(column, {}, device);
    case Command::kExtractAll:
      return pattern.extract_all(column, choose_groups(job, pattern), device);
    case Command::kSpans: return pattern.spans(column, device);
    case Command::kReplace: return pattern.replace(column, job.replacement, job.replace, device);
    case Command::kSplit: return pattern.split(column, job.split, device);
    case Command::kRsplit: return pattern.rsplit(column, job.split, device);
    default: return pattern.contains(column, device);
  }
}

}  // namespace

Grok read_grok(const Job& job) {
  Grok grok;
  if (job.definitions.empty()) return grok;
  for (const files::InputPath& input : files::find_inputs(job.definitions)) {
    files::InputFile file(input.path);
    files::unwrap_and_identify(file, {.format = files::Format::kText});
    while (!file.at_end()) file.read_more();
    grok.read_definitions(file.unread(), file.name());
  }
  return grok;
}

Pattern compile_pattern(const Job& job) {
  return job.is_grok ? compile_grok(job).pattern() : Pattern(job.pattern, job.flags, job.limits);
}

Operation pattern_operation(const Job& job) {
  const Device device = parse_device(job.device);
  if (job.command == Command::kExtract) return extract_operation(job, device);
  return [&job, pattern = compile_pattern(job), device](const Column& column) {
    return Answer{.columns = {{"", to_arrow(run(job, pattern, column, device))}}};
  };
}

}  // namespace harrow::cli
