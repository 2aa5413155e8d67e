#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "harrow/regex/pattern.hpp"

namespace harrow {

namespace regex {
class SetProgram;
}

namespace regex {
struct Syntax;
}

struct SetMember {
  std::string pattern;
  Flags flags = 0;
  Dialect dialect = Dialect::kPython;  // the same for all members
};

struct RedactOptions {
  /// The replacements are text, not templates.
  bool literal = false;
};

/// A list of patterns that runs in one pass: a scan for their literals selects the patterns that
/// may match each row, and only those are tried. It is immutable, cheap to copy, and safe to share
/// between threads.
///
/// Each operation returns one value a row, and null for a null row. A pattern is named by its index
/// in the list.
class PatternSet {
 public:
  /// Throws `PatternError`, whose `pattern_index` tells the member, or `LimitError`. The limits
  /// hold for each member, and all together may have four times the compiled bytes.
  explicit PatternSet(const std::vector<SetMember>& members, const Limits& limits = {});

  std::size_t size() const;
  /// The name of each group of a member from number 1 on, empty where it has none.
  const std::vector<std::string>& group_names(std::size_t index) const;

  /// Whether any pattern matches.
  Array contains(const Column& column, Device device = Device::kAuto) const;
  /// The number of matches that `spans` lists.
  Array count(const Column& column, Device device = Device::kAuto) const;
  /// A list with each pattern's own count.
  Array count_each(const Column& column, Device device = Device::kAuto) const;

  /// The first pattern in the list that matches anywhere in the row, or null.
  Array first(const Column& column, Device device = Device::kAuto) const;
  /// A list of all the patterns that match, in order.
  Array which(const Column& column, Device device = Device::kAuto) const;
  /// `{pattern, groups}` for that first pattern, or null. `groups` lists the groups of its first
  /// match from number 1 on, each null where unset.
  Array extract(const Column& column, Device device = Device::kAuto) const;

  /// A list of `{pattern, start, end}`, in code points. The leftmost match wins, and of those that
  /// start together the first in the list. The search goes on from its end.
  Array spans(const Column& column, Device device = Device::kAuto) const;
  /// Replaces those matches, each by its own pattern's template. One template serves for all.
  Array replace(const Column& column, const std::vector<std::string>& replacements,
                const ReplaceOptions& options = {}, Device device = Device::kAuto) const;

  /// A list of `{pattern, start, end}` for each match, not empty, that a pattern has on its own: in
  /// order of their starts, and then of the list. They may overlap.
  Array hits(const Column& column, Device device = Device::kAuto) const;
  /// Replaces all the hits. Those that overlap are replaced as one stretch, by the template of the
  /// first. A group that another hit touches is empty in that template.
  Array redact(const Column& column, const std::vector<std::string>& replacements,
               const RedactOptions& options = {}, Device device = Device::kAuto) const;

  /// How the patterns are selected, and which of them have no literal and so are tried on every
  /// row.
  std::string explain() const;

  const regex::SetProgram& program() const { return *program_; }

 private:
  friend class BlockRules;
  PatternSet(const std::vector<SetMember>& members, const Limits& limits,
             void (*rewrite)(regex::Syntax&));

  std::shared_ptr<const regex::SetProgram> program_;
};

}  // namespace harrow
