#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/regex/redactor.hpp"
#include "files/values/text_column.hpp"
#include "harrow/regex/block_rules.hpp"

namespace harrow::cli {

/// Gives a text file's lines in batches that no block crosses, for rules that match across lines.
class BlockReader {
 public:
  /// The arguments must outlive it.
  BlockReader(const Invocation& invocation, const RuleSet& rules, files::InputTable& table);

  /// Whether any rule matches across lines.
  bool is_needed() const { return !blocks_.empty(); }
  /// Nothing at the end.
  std::optional<InputRows> next();

 private:
  using Hits = std::vector<BlockRules::Hit>;

  void hold(const files::SourcedRows& rows);
  std::optional<InputRows> release_closed_lines();
  InputRows release(std::size_t count, Hits hits);
  void join(std::size_t count, Hits hits, InputRows& rows, files::TextColumn& texts) const;
  std::vector<ReportedHit> report(const Hits& hits) const;
  void forget(std::size_t count);
  std::size_t line_at(std::uint32_t position) const;
  std::uint32_t start_of(std::size_t line) const;

  const Invocation& invocation_;
  const RuleSet& rules_;
  files::InputTable& table_;
  BlockRules blocks_;

  std::optional<files::SourcedRows> ahead_;
  /// The last batch that was held, with the number of the first line that still is.
  files::SourcedRows origin_;
  /// The context for lookbehinds, and then the held lines, each followed by LF.
  std::string text_;
  std::vector<BlockRules::Span> lines_;
  std::vector<files::LineEnding> endings_;
};

}  // namespace harrow::cli
