#pragma once

#include <optional>
#include <variant>

#include "cli/regex/operation.hpp"
#include "files/write/table_writer.hpp"
#include "harrow/regex/pattern_set.hpp"

namespace harrow::cli {

/// grep's patterns, as its options shape them. Any thread may call it.
class Searcher {
 public:
  using Spans = std::vector<files::Highlights::Span>;

  explicit Searcher(const Invocation& invocation);

  /// Unless they are kept apart.
  std::optional<Pattern> as_one_pattern() const;
  ArrayPointer contains(const Column& column) const;
  /// The matches of each row.
  std::vector<Spans> spans(const Column& column) const;

 private:
  Device device_;
  std::variant<Pattern, PatternSet> compiled_;
};

}  // namespace harrow::cli
