#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

#include "harrow/regex/dialect.hpp"
#include "regex/syntax/char_class.hpp"
#include "regex/syntax/semantics.hpp"

namespace harrow::regex {

inline constexpr std::uint32_t kUnbounded = UINT32_MAX;

/// Passes that only make a pattern faster leave taller trees alone, to spare the stack.
inline constexpr std::uint32_t kTallestOptimisedTree = 200;

enum class Greed : std::uint8_t { kGreedy, kLazy };

struct Look {
  bool is_behind = false;
  bool is_negated = false;

  bool operator==(const Look&) const = default;
};

/// What a repeat does after an iteration that matched nothing.
enum class EmptyIteration : std::uint8_t {
  kEndsOptional,  // the required iterations go on, and no other follows
  kEndsAll,       // not even a required one follows
  /// As in Thompson's automaton: it goes on, but no path passes one choice twice at one position.
  kGoesOn,
};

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
  EmptyIteration empty_iteration{};  // other than the first only for an empty loop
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

  bool operator==(const Node&) const = default;

  bool nullable() const { return min_width == 0; }
  bool is_empty() const { return kind == Kind::kSequence && children.empty(); }
  /// Whether it repeats a body that can match nothing, so that `empty_iteration` matters.
  bool is_empty_loop() const {
    return kind == Kind::kRepeat && body().nullable() &&
           (max - min > 1 || empty_iteration == EmptyIteration::kEndsAll);
  }
  const Node& body() const { return children.front(); }
};

Node make_class(ClassId id);
Node make_assertion(Assertion assertion);
Node make_group(std::uint32_t number, Node body);
Node make_sequence(std::vector<Node> items);
Node make_repeat(Node body, std::uint32_t min, std::uint32_t max, Greed greed,
                 EmptyIteration empty_iteration = EmptyIteration::kEndsOptional);
Node make_repeat_as_written(Node body, std::uint32_t min, std::uint32_t max, Greed greed,
                            EmptyIteration empty_iteration);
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
/// A node of the same kind and settings.
Node with_children(const Node& node, std::vector<Node> children);

/// Whether it matches the empty text at every position, with no assertion in the way.
bool is_optional(const Node& node);
/// Whether an empty match is taken only where no longer one starts.
bool prefers_non_empty(const Node& node);
/// Whether it or a node inside it is of one of these kinds.
bool has_any(const Node& node, std::initializer_list<Node::Kind> kinds);
/// Whether it or a node inside it is an empty loop: any, or one with this rule.
bool has_empty_loop(const Node& node);
bool has_empty_loop(const Node& node, EmptyIteration rule);

struct Syntax {
  Node root;
  ClassTable classes;
  std::vector<std::string> group_names;  // from group 1 on; empty where unnamed
  std::vector<bool> is_read;  // by group: whether a backreference or a conditional reads it
  /// By group, and it may end early: whether the dialect's engine can report what the group took on
  /// a path that failed. The matches are exact all the same, but such a group is never returned.
  std::vector<bool> is_inexact;
  Dialect dialect = Dialect::kPython;  // of its templates
  Semantics semantics;
  bool names_line_feed = false;  // on its own, or as a member of a class that is not negated
};

/// Throws `Error` if the group is inexact.
void check_exact(const Syntax& syntax, std::uint32_t group);

}  // namespace harrow::regex
