#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "harrow/regex/array.hpp"
#include "harrow/regex/column.hpp"
#include "harrow/regex/dialect.hpp"
#include "harrow/regex/error.hpp"
#include "harrow/regex/flags.hpp"
#include "harrow/regex/limits.hpp"
#include "harrow/regex/runtime.hpp"

namespace harrow {

namespace regex {
class Program;
}

/// A group's number or its name.
using Group = std::variant<int, std::string>;

struct FindAllOptions {
  /// A struct with a field per piece, padded with nulls, in place of a list.
  bool expand = false;
};

struct ExtractOptions {
  /// The groups to return, in this order. Empty means all of them.
  std::vector<Group> groups;
};

struct ReplaceOptions {
  /// The most matches to replace in a row. Zero means all.
  std::size_t count = 0;
  /// Insert the replacement as it is, not as a template.
  bool literal = false;
};

struct SplitOptions {
  /// The most matches to split a row at. Zero means all.
  std::size_t maxsplit = 0;
  /// A struct with a field per piece, padded with nulls, in place of a list.
  bool expand = false;
};

/// What a host needs to know to tell whether its own way of searching gives the same matches.
struct PatternTraits {
  bool can_be_empty;
  /// Whether an anchor, a word boundary or a lookaround looks that way.
  bool looks_behind;
  bool looks_ahead;
  /// Then its time is not linear, and it has a budget of steps.
  bool refers_to_groups;
};

/// A compiled regular expression with the meaning that its dialect gives it: by default, that of
/// Python's `re`. It is immutable, cheap to copy, and safe to share between threads.
///
/// Each operation returns one value a row, and null for a null row. Positions are in code points.
class Pattern {
 public:
  /// Throws `PatternError` or `LimitError`.
  explicit Pattern(std::string_view pattern, Flags flags = 0, const Limits& limits = {});
  Pattern(std::string_view pattern, Dialect dialect, Flags flags = 0, const Limits& limits = {});

  const std::string& pattern() const;
  Dialect dialect() const;
  Flags flags() const;
  PatternTraits traits() const;
  /// The name of each group from number 1 on, empty where it has none.
  const std::vector<std::string>& group_names() const;

  /// Whether the pattern matches anywhere in the row, at its start, or the whole of it.
  Array contains(const Column& column, Device device = Device::kAuto) const;
  Array match(const Column& column, Device device = Device::kAuto) const;
  Array fullmatch(const Column& column, Device device = Device::kAuto) const;

  /// The number of matches.
  Array count(const Column& column, Device device = Device::kAuto) const;
  /// Where the first match starts, or -1.
  Array find(const Column& column, Device device = Device::kAuto) const;
  /// A list, as `re.findall`: of the matches, of the one group, or of structs of the groups.
  Array findall(const Column& column, const FindAllOptions& options = {},
                Device device = Device::kAuto) const;

  /// A struct of the first match's groups, each null where unset. Null without a match.
  Array extract(const Column& column, const ExtractOptions& options = {},
                Device device = Device::kAuto) const;
  /// A list of such structs, one for each match.
  Array extract_all(const Column& column, const ExtractOptions& options = {},
                    Device device = Device::kAuto) const;
  /// For each match, for each group from 0, `{start, end}` or null.
  Array spans(const Column& column, Device device = Device::kAuto) const;

  /// As `re.sub`, with the dialect's templates.
  Array replace(const Column& column, std::string_view replacement,
                const ReplaceOptions& options = {}, Device device = Device::kAuto) const;
  /// A list, as the dialect splits. `rsplit` uses the last `maxsplit` matches.
  Array split(const Column& column, const SplitOptions& options = {},
              Device device = Device::kAuto) const;
  Array rsplit(const Column& column, const SplitOptions& options = {},
               Device device = Device::kAuto) const;

  /// The matchers that the dispatcher chooses for the named operation, and why.
  std::string explain(std::string_view operation = "contains", Device device = Device::kAuto) const;
  /// Also runs it on the column, and tells the share of the rows that each matcher answered.
  std::string explain(std::string_view operation, const Column& column,
                      Device device = Device::kAuto) const;
  /// The numbers behind that.
  RowsByMatcher rows_by_matcher(std::string_view operation, const Column& column,
                                Device device = Device::kAuto) const;

 private:
  friend class Prefilter;
  friend class Prepared;

  std::shared_ptr<const regex::Program> program_;
};

}  // namespace harrow
