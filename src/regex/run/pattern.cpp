#include "harrow/regex/pattern.hpp"

#include "base/printable.hpp"
#include "regex/meta/settings.hpp"
#include "regex/run/dispatcher.hpp"
#include "regex/syntax/stack_room.hpp"

namespace harrow {
namespace {

using regex::Anchoring;
using regex::Operation;
using regex::Program;
using regex::Shape;
using End = regex::MatchTable::End;

constexpr Shape shape_of(bool expand) { return expand ? Shape::kExpanded : Shape::kAsItIs; }

Array run(const Program& program, const Operation& operation, const Column& column, Device device,
          Shape shape = Shape::kAsItIs) {
  regex::check_stack_room(program.syntax().root.height);
  return dispatch(program, operation, column.source(), device, shape);
}

/// The operation with its default arguments.
Operation operation_named(std::string_view name, const regex::Syntax& syntax) {
  if (name == "contains") return contains_operation(Anchoring::kAnywhere);
  if (name == "match") return contains_operation(Anchoring::kAtStart);
  if (name == "fullmatch") return contains_operation(Anchoring::kWholeRow);
  if (name == "count") return count_operation(syntax);
  if (name == "find") return regex::find_operation();
  if (name == "findall") return findall_operation(syntax, {});
  if (name == "extract") return extract_operation(syntax, {}, {});
  if (name == "extract_all") return extract_all_operation(syntax, {}, {});
  if (name == "spans") return spans_operation(syntax);
  if (name == "replace") return replace_operation(syntax, {}, "", {});
  if (name == "split" || name == "rsplit") return split_operation(syntax, {}, 0, End::kFirst);
  throw Error("unknown operation '" + printable(name) +
              "': expected contains, match, fullmatch, count, find, findall, extract, extract_all, "
              "spans, replace, split or rsplit");
}

}  // namespace

Pattern::Pattern(std::string_view pattern, Flags flags, const Limits& limits)
    : Pattern(pattern, Dialect::kPython, flags, limits) {}

Pattern::Pattern(std::string_view pattern, Dialect dialect, Flags flags, const Limits& limits)
    : program_(std::make_shared<const Program>(pattern, dialect, flags, limits)) {}

Dialect Pattern::dialect() const { return program_->syntax().dialect; }

const std::string& Pattern::pattern() const { return program_->pattern(); }

Flags Pattern::flags() const { return program_->flags(); }

const std::vector<std::string>& Pattern::group_names() const {
  return program_->syntax().group_names;
}

Array Pattern::contains(const Column& column, Device device) const {
  return run(*program_, contains_operation(Anchoring::kAnywhere), column, device);
}

Array Pattern::match(const Column& column, Device device) const {
  return run(*program_, contains_operation(Anchoring::kAtStart), column, device);
}

Array Pattern::fullmatch(const Column& column, Device device) const {
  return run(*program_, contains_operation(Anchoring::kWholeRow), column, device);
}

Array Pattern::count(const Column& column, Device device) const {
  return run(*program_, count_operation(program_->syntax()), column, device);
}

Array Pattern::find(const Column& column, Device device) const {
  return run(*program_, regex::find_operation(), column, device);
}

Array Pattern::findall(const Column& column, const FindAllOptions& options, Device device) const {
  return run(*program_, findall_operation(program_->syntax(), column.source().type), column, device,
             shape_of(options.expand));
}

Array Pattern::extract(const Column& column, const ExtractOptions& options, Device device) const {
  return run(*program_, extract_operation(program_->syntax(), column.source().type, options),
             column, device);
}

Array Pattern::extract_all(const Column& column, const ExtractOptions& options,
                           Device device) const {
  return run(*program_, extract_all_operation(program_->syntax(), column.source().type, options),
             column, device);
}

Array Pattern::spans(const Column& column, Device device) const {
  return run(*program_, spans_operation(program_->syntax()), column, device);
}

Array Pattern::replace(const Column& column, std::string_view replacement,
                       const ReplaceOptions& options, Device device) const {
  return run(*program_,
             replace_operation(program_->syntax(), column.source().type, replacement, options),
             column, device);
}

Array Pattern::split(const Column& column, const SplitOptions& options, Device device) const {
  return run(
      *program_,
      split_operation(program_->syntax(), column.source().type, options.maxsplit, End::kFirst),
      column, device, shape_of(options.expand));
}

Array Pattern::rsplit(const Column& column, const SplitOptions& options, Device device) const {
  return run(
      *program_,
      split_operation(program_->syntax(), column.source().type, options.maxsplit, End::kLast),
      column, device, shape_of(options.expand));
}

std::string Pattern::explain(std::string_view operation, Device device) const {
  regex::check_stack_room(program_->syntax().root.height);
  const std::string choice =
      regex::explain(*program_, operation_named(operation, program_->syntax()), device);
  return "pattern: " + printable(pattern()) + "\noperation: " + std::string(operation) + "\n" +
         choice;
}

std::string Pattern::explain(std::string_view operation, const Column& column,
                             Device device) const {
  return explain(operation, regex::resolve_device(device, column.source().place.device)) +
         tuning::describe(rows_by_matcher(operation, column, device));
}

RowsByMatcher Pattern::rows_by_matcher(std::string_view operation, const Column& column,
                                       Device device) const {
  regex::check_stack_room(program_->syntax().root.height);
  regex::RowTally tally;
  dispatch(*program_, operation_named(operation, program_->syntax()), column.source(), device,
           Shape::kAsItIs, &tally);
  return tally.counts();
}

}  // namespace harrow
