#include <algorithm>
#include <charconv>

#include "cli/regex/operation.hpp"
#include "files/io/input_paths.hpp"
#include "files/io/notices.hpp"
#include "files/read/identify.hpp"

namespace harrow::cli {
namespace {

Extractor compile_grok(const Invocation& invocation) {
  return read_grok(invocation).compile(invocation.pattern, invocation.flags, invocation.limits);
}

/// Those asked for, else the named ones, else all.
ExtractOptions choose_groups(const Invocation& invocation, const Pattern& pattern) {
  ExtractOptions options;
  for (const std::string& name :
       invocation.groups.empty() ? pattern.group_names() : invocation.groups) {
    if (name.empty() && invocation.groups.empty()) continue;
    int number = 0;
    const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number);
    const bool is_number = error == std::errc() && end == name.data() + name.size();
    options.groups.push_back(is_number ? Group(number) : Group(name));
  }
  return options;
}

Extractor untyped_extractor(const Invocation& invocation) {
  if (!invocation.is_grok) {
    const Pattern pattern = compile_pattern(invocation);
    return Extractor(pattern, choose_groups(invocation, pattern));
  }
  Extractor extractor = compile_grok(invocation);
  if (!invocation.groups.empty()) extractor.keep_only(invocation.groups);
  return extractor;
}

Operation extract_operation(const Invocation& invocation, Device device) {
  Extractor extractor = untyped_extractor(invocation);
  for (const std::string& list : invocation.types) extractor.set_types(list);
  if (invocation.year) extractor.set_year(*invocation.year);
  return [extractor, &invocation, device](const Column& column) {
    const Records records = extractor.extract(column, invocation.on_error, device);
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

Array run(const Invocation& invocation, const Pattern& pattern, const Column& column,
          Device device) {
  switch (invocation.command) {
    case Command::kMatch: return pattern.match(column, device);
    case Command::kFullmatch: return pattern.fullmatch(column, device);
    case Command::kCount: return pattern.count(column, device);
    case Command::kFind: return pattern.find(column, device);
    case Command::kFindAll: return pattern.findall(column, {}, device);
    case Command::kExtractAll:
      return pattern.extract_all(column, choose_groups(invocation, pattern), device);
    case Command::kSpans: return pattern.spans(column, device);
    case Command::kReplace:
      return pattern.replace(column, invocation.replacement, invocation.replace, device);
    case Command::kSplit: return pattern.split(column, invocation.split, device);
    case Command::kRsplit: return pattern.rsplit(column, invocation.split, device);
    default: return pattern.contains(column, device);
  }
}

}  // namespace

Grok read_grok(const Invocation& invocation) {
  if (invocation.dialect != Dialect::kPython)
    throw Error("grok has a syntax of its own, so --dialect does not go with --grok");
  Grok grok;
  if (invocation.definitions.empty()) return grok;
  for (const files::InputPath& input : files::find_inputs(invocation.definitions)) {
    files::InputFile file(input.path);
    files::unwrap_and_identify(file, {.format = files::Format::kText});
    while (!file.at_end()) file.read_more();
    grok.read_definitions(file.unread(), file.name());
  }
  return grok;
}

void give_hints(const Invocation& invocation, const std::string& place, std::string_view pattern,
                std::span<const std::string> group_names, std::string_view replacement) {
  for (const std::string& hint : {pattern_hint(pattern, invocation.dialect),
                                  template_hint(invocation.replace.literal ? "" : replacement,
                                                group_names, invocation.dialect)}) {
    if (!hint.empty()) files::notify(place, hint);
  }
}

Pattern compile_pattern(const Invocation& invocation) {
  if (invocation.is_grok) return compile_grok(invocation).pattern();
  Pattern pattern(invocation.pattern, invocation.dialect, invocation.flags, invocation.limits);
  give_hints(invocation, "hint", invocation.pattern, pattern.group_names(), invocation.replacement);
  return pattern;
}

Operation pattern_operation(const Invocation& invocation) {
  const Device device = parse_device(invocation.device);
  if (invocation.command == Command::kExtract) return extract_operation(invocation, device);
  return [&invocation, pattern = compile_pattern(invocation), device](const Column& column) {
    return Answer{.columns = {{"", to_arrow(run(invocation, pattern, column, device))}}};
  };
}

}  // namespace harrow::cli
