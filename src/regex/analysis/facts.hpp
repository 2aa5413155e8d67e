// What the planner can tell from a tree, and rewrites that keep the answer to one question.
#pragma once

#include <utility>

#include "regex/syntax/tree.hpp"

namespace harrow::regex {

/// The ends of a row, at one of which every match lies. Neither is set if that is not so.
struct RowEnds {
  bool start = false;
  bool end = false;  // or just before the line break that closes the row

  bool any() const { return start || end; }
};

struct Facts {
  bool anchored = false;
  RowEnds ends;
  bool nullable = false;
  bool has_empty_loop = false;
  bool prefers_non_empty = false;
  bool has_long_count = false;
  bool has_count_without_jumps = false;
  bool has_subroutines = false;  // a lookaround at more than one character, or an atomic group
};

Facts facts_of(const Node& root, const ClassTable& classes);

/// Whether every match starts at the row's start.
bool is_anchored(const Node& node);

/// The characters that it can consume first. It has no backreference.
CharSet first_set(const Node& node, const ClassTable& classes);

bool consumes_only_ascii(const Node& node, const ClassTable& classes);

/// The first group inside it and the one after the last, or two equal numbers.
std::pair<std::uint32_t, std::uint32_t> groups_within(const Node& node);

/// Whether the backtracker reads its body from right to left. Other lookbehinds step back, and run
/// forwards as in `re`.
bool reads_back(const Node& lookaround);

/// `is_kept` goes by the group's number, and may end early.
Node with_only_groups(const Node& node, const std::vector<bool>& is_kept);

enum class Side : std::uint8_t { kFront, kBack };

/// Whether an assertion or a lookaround looks at what lies on that side of its position.
bool looks_beyond(const Node& node, Side side);

/// The most characters that a lookaround reads: a lookbehind for the front, else a lookahead.
std::uint32_t widest_look(const Node& node, Side side);

/// A tree without groups that finds a match in the same rows, with nothing at one side that a
/// match can do without: `.*a+b` at its front becomes `ab`.
Node trim_for_presence(Node node, Side side);

}  // namespace harrow::regex
