#include "regex/run/request.hpp"

#include "base/printable.hpp"

namespace harrow::regex {
namespace {

[[noreturn]] void refuse_operation(const std::string& name, const char* known) {
  throw Error("unknown operation '" + printable(name) + "': expected " + known);
}

}  // namespace

Operation operation_for(const Request& request, const Syntax& syntax, TextType type) {
  using End = MatchTable::End;
  const std::string& name = request.operation;
  if (name == "contains") return contains_operation(Anchoring::kAnywhere);
  if (name == "match") return contains_operation(Anchoring::kAtStart);
  if (name == "fullmatch") return contains_operation(Anchoring::kWholeRow);
  if (name == "count") return count_operation(syntax);
  if (name == "find") return find_operation(request.in_bytes);
  if (name == "findall") return findall_operation(syntax, type, {request.groups});
  if (name == "extract") return extract_operation(syntax, type, {request.groups});
  if (name == "extract_all") return extract_all_operation(syntax, type, {request.groups});
  if (name == "spans") return spans_operation(syntax);
  if (name == "split") return split_operation(syntax, type, request.most, End::kFirst);
  if (name == "rsplit") return split_operation(syntax, type, request.most, End::kLast);
  if (name != "replace") {
    refuse_operation(name,
                     "contains, match, fullmatch, count, find, findall, extract, extract_all, "
                     "spans, replace, split or rsplit");
  }
  if (request.replacements.size() != 1) throw Error("replace takes one replacement");
  return replace_operation(syntax, type, request.replacements[0], {request.most, request.literal});
}

SetOperation operation_for(const Request& request, const SetProgram& set, TextType type) {
  const std::string& name = request.operation;
  if (name == "contains") return set_contains_operation();
  if (name == "count") return set_count_operation();
  if (name == "count_each") return set_count_each_operation();
  if (name == "first") return set_first_operation();
  if (name == "which") return set_which_operation();
  if (name == "extract") return set_extract_operation(set, type);
  if (name == "spans") return set_spans_operation();
  if (name == "hits") return set_hits_operation();
  if (name == "redact")
    return set_redact_operation(set, type, request.replacements, {request.literal});
  if (name != "replace")
    refuse_operation(
        name, "contains, count, count_each, first, which, extract, spans, replace, hits or redact");
  return set_replace_operation(set, type, request.replacements, {request.most, request.literal});
}

}  // namespace harrow::regex
