// Which counted repeats the backtracker can pass in jumps, rather than an iteration at a time.
#pragma once

#include <cstdint>
#include <optional>

#include "regex/syntax/tree.hpp"

namespace harrow::regex {

/// A repeat in which an iteration that another follows can end at only one place.
struct LongRepeat {
  /// For all iterations but the last. It has no groups if the last is sure to set them all again.
  Node body;
  /// Whether the iterations beyond the least number can be jumped too.
  bool jumps_optional = false;
};

struct RepeatSetting {
  const ClassTable& classes;
  bool reads_back;
  bool pattern_reads_groups;
  bool is_in_empty_loop = false;
};

/// Whether it is a repeat that is long enough to ask `find_long_repeat` about.
bool is_long_repeat(const Node& node);
bool has_long_count(const Node& node);

/// Whether it has a long repeat that the backtracker would pass an iteration at a time.
bool has_count_without_jumps(const Node& node, const ClassTable& classes);

/// An atomic group or a lookaround keeps only its first path. In a long repeat at its end, that
/// takes the first path of each optional iteration. So these are made atomic, and can then be
/// jumped.
Node with_atomic_iterations(const Node& root, const ClassTable& classes);

std::optional<LongRepeat> find_long_repeat(const Node& repeat, const RepeatSetting& setting);

}  // namespace harrow::regex
