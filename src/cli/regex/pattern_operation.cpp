#include <arrow/array/data.h>
#include <arrow/array/util.h>
#include <arrow/type.h>

#include <algorithm>
#include <charconv>

#include "cli/regex/operation.hpp"
#include "files/io/input_paths.hpp"
#include "files/io/notices.hpp"
#include "files/read/identify.hpp"

namespace harrow::cli {
namespace {

std::vector<files::InputPath> find_files(const std::vector<std::string>& paths) {
  return paths.empty() ? std::vector<files::InputPath>() : files::find_inputs(paths);
}

Extractor compile_grok(const Invocation& invocation, const std::string& text) {
  return read_grok(invocation).compile(text, invocation.flags, invocation.limits);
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
    const Pattern pattern = compile_pattern(invocation, invocation.pattern);
    return Extractor(pattern, choose_groups(invocation, pattern));
  }
  Extractor extractor = compile_grok(invocation, invocation.pattern);
  if (!invocation.groups.empty()) extractor.keep_only(invocation.groups);
  return extractor;
}

Operation extract_operation(const Invocation& invocation, Device device) {
  Extractor extractor = untyped_extractor(invocation);
  set_types(invocation, extractor);
  return [extractor, &invocation, device](const Column& column) {
    return answer_of(extractor, extractor.extract(column, invocation.on_error, device));
  };
}

/// With types. Its one column is a list of structs.
Operation extract_all_operation(const Invocation& invocation, Device device) {
  Extractor extractor = untyped_extractor(invocation);
  set_types(invocation, extractor);
  return [extractor, &invocation, device](const Column& column) {
    const Answer items =
        answer_of(extractor, extractor.extract_all(column, invocation.on_error, device));
    arrow::FieldVector fields;
    const auto lists = items.matches->data()->Copy();
    const auto structs = lists->child_data[0] = lists->child_data[0]->Copy();
    structs->child_data.clear();
    for (const auto& [name, values] : items.columns) {
      fields.push_back(arrow::field(name, values->type()));
      structs->child_data.push_back(values->data());
    }
    structs->type = arrow::struct_(fields);
    lists->type = files::with_fields(lists->type, {lists->type->field(0)->WithType(structs->type)});
    return Answer{.columns = {{"", arrow::MakeArray(lists)}}, .failures = items.failures};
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
  for (const files::InputPath& input : find_files(invocation.definitions)) {
    files::InputFile file(input.path);
    files::unwrap_and_identify(file, {.format = files::Format::kText});
    while (!file.at_end()) file.read_more();
    grok.read_definitions(file.unread(), file.name());
  }
  if (!invocation.record_start) return grok;
  for (const char* name : {"DATA", "GREEDYDATA"}) {
    const Grok::Definition definition = grok.definitions().at(name);
    grok.define(name, "(?s:" + definition.pattern + ")", definition.origin);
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

Pattern compile_pattern(const Invocation& invocation, const std::string& text) {
  if (invocation.is_grok) return compile_grok(invocation, text).pattern();
  Pattern pattern(text, invocation.dialect, invocation.flags, invocation.limits);
  give_hints(invocation, "hint", text, pattern.group_names(), invocation.replacement);
  return pattern;
}

Operation pattern_operation(const Invocation& invocation) {
  const Device device = parse_device(invocation.device);
  if (invocation.command == Command::kExtract) return extract_operation(invocation, device);
  if (invocation.command == Command::kExtractAll && !invocation.types.empty())
    return extract_all_operation(invocation, device);
  return [&invocation, pattern = compile_pattern(invocation, invocation.pattern),
          device](const Column& column) {
    return Answer{.columns = {{"", to_arrow(run(invocation, pattern, column, device))}}};
  };
}

}  // namespace harrow::cli
