#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "regex/syntax/assertion.hpp"
#include "regex/syntax/char_class.hpp"

namespace harrow::regex {

inline constexpr std::uint32_t kUnbounded = UINT32_MAX;

/// Passes that only make a pattern faster leave taller trees alone, to spare the stack.
inline constexpr std::uint32_t kTallestOptimisedTree = 200;

enum class Greed : std::uint8_t { kGreedy, kLazy };

struct Look {
  bool is_behind = false;
  bool is_negated = false;
};

/// Which letters a backreference takes as equal to their other case.
enum class Folding : std::uint8_t { kNone, kAscii, kUnicode };

/// A parsed pattern. Flags are already applied: every character is a class, case folded if need be.
/// The `make_` functions build nodes, simplify them and keep the measures right.
struct Node {
  enum class Kind : std::uint8_t {
    kSequence,
    kClass,
    kAssertion,
    kGroup,
    kAlternation,
    kRepeat,
    kPeek,  // a lookaround at one character of a class
    kLookaround,
    kAtomic,
    kBackreference,
    kConditional,  // its children are for a group that is set, and for one that is not
  };

  Kind kind = Kind::kSequence;  // without children, it matches the empty text
  Assertion assertion{};
  Greed greed{};
  Look look;
  Folding folding{};
  std::uint32_t index = 0;  // the class or the group
  std::uint32_t min = 0;    // repeats
  std::uint32_t max = 0;
  std::vector<Node> children;

  // Measures, which stop at kUnbounded.
  std::uint32_t min_width = 0;  // in characters
  std::uint32_t max_width = 0;
  std::uint32_t expanded_size = 1;  // nodes, with counted repeats written out
  std::uint32_t height = 1;

  bool nullable() const { return min_width == 0; }
  bool is_empty() const { return kind == Kind::kSequence && children.empty(); }
  const Node& body() const { return children.front(); }
};

Node make_class(ClassId id);
Node make_assertion(Assertion assertion);
Node make_group(std::uint32_t number, Node body);
Node make_sequence(std::vector<Node> items);
Node make_repeat(Node body, std::uint32_t min, std::uint32_t max, Greed greed);
Node make_lookaround(Node body, Look look);
/// It may say no for a large node.
bool has_one_path(const Node& node);
/// A repeat that stops only where no iteration follows, or at its most. The body has one path.
Node make_possessive(const Node& body, std::uint32_t min, std::uint32_t max);
Node make_atomic(Node body);
/// Where it is sure to be read from left to right, a class run needs no atomic group.
Node make_forward_atomic(Node body);
Node make_backreference(std::uint32_t group, Folding folding);
Node make_conditional(std::uint32_t group, Node if_set, Node if_unset);
/// Keeps the arms as they are. `merge_arms` also shares what they have in common.
Node make_alternation(std::vector<Node> arms);

struct Syntax {
  Node root;
  ClassTable classes;
  std::vector<std::string> group_names;  // from group 1 on; empty where unnamed
  std::vector<bool> is_read;  // by group: whether a backreference or a conditional reads it
  Newlines newlines = Newlines::kLineFeed;
  bool names_line_feed = false;  // on its own, or as a member of a class that is not negated
};

}  // namespace harrow::regex
