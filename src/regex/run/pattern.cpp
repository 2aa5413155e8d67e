#include "harrow/regex/pattern.hpp"

#include "base/printable.hpp"
#include "regex/meta/settings.hpp"
#include "regex/run/dispatcher.hpp"
#include "regex/run/request.hpp"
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
  return operation_for({.operation = std::string(name), .replacements = {""}}, syntax, {});
}

}  // namespace

Pattern::Pattern(std::string_view pattern, Flags flags, const Limits& limits)
    : Pattern(pattern, Dialect::kPython, flags, limits) {}

Pattern::Pattern(std::string_view pattern, Dialect dialect, Flags flags, const Limits& limits)
    : program_(std::make_shared<const Program>(pattern, dialect, flags, limits)) {}

Dialect Pattern::dialect() const { return program_->syntax().dialect; }

const std::string& Pattern::pattern() const { return program_->pattern(); }

PatternTraits Pattern::traits() const {
  const regex::Syntax& syntax = program_->syntax();
  regex::check_stack_room(syntax.root.height);
  return {.can_be_empty = syntax.root.nullable(),
          .looks_behind = looks_beyond(syntax.root, regex::Side::kFront),
          .looks_ahead = looks_beyond(syntax.root, regex::Side::kBack),
          .refers_to_groups = !syntax.is_read.empty()};
}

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
  return run(*program_, regex::find_operation(false), column, device);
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
