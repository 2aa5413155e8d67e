#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harrow/regex/pattern_set.hpp"

namespace harrow {

namespace regex {
struct SetOperation;
}

/// Redaction of lines that are joined by LF, for a set of which some members match across lines:
/// docs/redaction.md says which do. Positions count bytes. Each text starts with `context()`
/// characters that only a lookbehind reads.
class BlockRules {
 public:
  struct Span {
    std::uint32_t start;
    std::uint32_t end;
  };
  struct Hit {
    std::uint32_t rule;
    std::vector<Span> spans;  // the match, then the groups that templates copy
  };
  struct Edit {
    Span stretch;
    std::string replacement;
  };

  /// A set in which the `\n` that a member names matches CRLF too, as a table's cell may have.
  static PatternSet compile(const std::vector<SetMember>& members, const Limits& limits = {});

  /// The set must outlive this. Throws `PatternError`, with its index, for a rule that looks back
  /// without bound.
  BlockRules(const PatternSet& set, const std::vector<std::string>& replacements);
  BlockRules(const BlockRules&) = delete;
  BlockRules& operator=(const BlockRules&) = delete;
  ~BlockRules();

  bool empty() const { return rules_.empty(); }
  std::uint32_t context() const { return context_; }

  /// The block rules' attempts that match, or that come to the end of the text, where more of it
  /// could change their outcome. They are in order. The text ends with LF.
  std::vector<Hit> live_attempts(std::string_view text) const;
  /// The block rules' hits in the whole text, in order.
  std::vector<Hit> hits_across_lines(std::string_view text) const;
  /// Adds every rule's hits within these lines of the text, and puts all in order.
  void add_hits_within(std::string_view text, std::span<const Span> lines,
                       std::vector<Hit>& hits) const;
  /// The hits are all those in `known`. A template gets no group that reaches out of that.
  std::vector<Edit> edits(std::string_view text, Span known, const std::vector<Hit>& hits) const;

 private:
  std::vector<Hit> block_hits(const regex::SetProgram& blocks, const regex::SetOperation& operation,
                              std::string_view text) const;

  const regex::SetProgram& set_;
  std::vector<std::uint32_t> rules_;  // the set's members that are block rules
  std::uint32_t context_ = 0;
  std::unique_ptr<const regex::SetOperation> operation_;
  std::unique_ptr<const regex::SetProgram> blocks_;
  std::unique_ptr<const regex::SetProgram> open_blocks_;
};

}  // namespace harrow
