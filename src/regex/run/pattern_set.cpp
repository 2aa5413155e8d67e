#include "harrow/regex/pattern_set.hpp"

#include "base/printable.hpp"
#include "columns/source.hpp"
#include "regex/run/run_set.hpp"

namespace harrow {

PatternSet::PatternSet(const std::vector<SetMember>& members, const Limits& limits)
    : program_(std::make_shared<const regex::SetProgram>(members, limits)) {}

PatternSet::PatternSet(const std::vector<SetMember>& members, const Limits& limits,
                       void (*rewrite)(regex::Syntax&))
    : program_(std::make_shared<const regex::SetProgram>(members, limits, rewrite)) {}

std::size_t PatternSet::size() const { return program_->size(); }

const std::vector<std::string>& PatternSet::group_names(std::size_t index) const {
  return (*program_)[index].syntax().group_names;
}

Array PatternSet::contains(const Column& column, Device device) const {
  return run_set(*program_, regex::set_contains_operation(), column, device);
}

Array PatternSet::count(const Column& column, Device device) const {
  return run_set(*program_, regex::set_count_operation(), column, device);
}

Array PatternSet::count_each(const Column& column, Device device) const {
  return run_set(*program_, regex::set_count_each_operation(), column, device);
}

Array PatternSet::first(const Column& column, Device device) const {
  return run_set(*program_, regex::set_first_operation(), column, device);
}

Array PatternSet::which(const Column& column, Device device) const {
  return run_set(*program_, regex::set_which_operation(), column, device);
}

Array PatternSet::extract(const Column& column, Device device) const {
  return run_set(*program_, set_extract_operation(*program_, column.source().type), column, device);
}

Array PatternSet::spans(const Column& column, Device device) const {
  return run_set(*program_, regex::set_spans_operation(), column, device);
}

Array PatternSet::replace(const Column& column, const std::vector<std::string>& replacements,
                          const ReplaceOptions& options, Device device) const {
  return run_set(*program_,
                 set_replace_operation(*program_, column.source().type, replacements, options),
                 column, device);
}

Array PatternSet::hits(const Column& column, Device device) const {
  return run_set(*program_, regex::set_hits_operation(), column, device);
}

Array PatternSet::redact(const Column& column, const std::vector<std::string>& replacements,
                         const RedactOptions& options, Device device) const {
  return run_set(*program_,
                 set_redact_operation(*program_, column.source().type, replacements, options),
                 column, device);
}

std::string PatternSet::explain() const {
  const regex::Selector selector = program_->selector().view(regex::kInPlace);
  std::string text = "patterns: " + std::to_string(size()) +
                     "\nliterals in the scan: " + std::to_string(selector.atom_count) +
                     "\ntried on every row, as they need no literal: " +
                     std::to_string(selector.unconditional_count) + "\n";
  for (const std::uint32_t index :
       std::span(selector.unconditional, selector.unconditional_count)) {
    text += "  " + std::to_string(index) + ": " + printable((*program_)[index].pattern()) + "\n";
  }
  return text;
}

}  // namespace harrow
