#pragma once

#include <string>
#include <vector>

#include "regex/ops/operation.hpp"
#include "regex/sets/set_matcher.hpp"
#include "regex/syntax/replacement.hpp"

namespace harrow::regex {

struct SetOperation {
  enum class Kind : std::uint8_t {
    kFirst,
    kWhich,
    kExtract,
    kSpans,
    kReplace,
    kByteSpans,
    kContains,
    kCount,
    kCountEach
  };

  const char* name;
  Kind kind;
  SetQuery query;
  /// An array of the result's type, without rows.
  ArrayData result;
  /// By member, with the table's columns in place of the groups.
  std::vector<Replacement> templates;
  /// See `HitMerger`.
  std::uint32_t whole_column = 0;
  /// Whether the first template can stand for all, so that it stays in cache.
  bool has_one_template = false;
};

SetOperation set_contains_operation();
SetOperation set_count_operation();
SetOperation set_count_each_operation();
SetOperation set_first_operation();
SetOperation set_which_operation();
SetOperation set_extract_operation(const SetProgram& set, TextType type);
SetOperation set_spans_operation();
SetOperation set_replace_operation(const SetProgram& set, TextType type,
                                   const std::vector<std::string>& replacements,
                                   const ReplaceOptions& options);
SetOperation set_hits_operation();
SetOperation set_redact_operation(const SetProgram& set, TextType type,
                                  const std::vector<std::string>& replacements,
                                  const RedactOptions& options);
/// The other operation's match table as it is, for the CPU only. Each row has a list of integers:
/// for each match its member, and then each column's start and end in the row's bytes, or -1.
SetOperation set_byte_spans_operation(SetOperation other);

/// Appends a value for each row of the batch.
void write_set_result(const SetProgram& set, const SetOperation& operation, const Batch& batch,
                      SetMatches& matches, ArrayData& result);

}  // namespace harrow::regex
