// What the dialects' parsers share: the stack of open groups, and the tree that they build. Each
// dialect reads its own text, one item at a time.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "harrow/regex/flags.hpp"
#include "regex/syntax/cursor.hpp"
#include "regex/syntax/group_table.hpp"

namespace harrow::regex {

// Flags that only a pattern's text can set.
inline constexpr Flags kSwapsGreed = 1U << 16;
inline constexpr Flags kCrLf = 1U << 17;
inline constexpr Flags kUnixLines = 1U << 18;
inline constexpr Flags kUnicodeCase = 1U << 19;

struct PatternText {
  std::string_view pattern;
  Flags flags;
  std::size_t compiled_bytes;
};

Syntax parse_python(const PatternText& text);
Syntax parse_re2(const PatternText& text);
Syntax parse_rust(const PatternText& text);
Syntax parse_java(const PatternText& text);

struct RepeatBounds {
  std::uint32_t min;
  std::uint32_t max;
};

struct BracketClass {
  CharSet set;
  /// Whether it takes LF by name, not through a range, a named set or negation.
  bool names_line_feed = false;

  BracketClass negated_if(bool is_negated) && {
    return is_negated ? BracketClass{~set} : std::move(*this);
  }
};

/// The members of a class as they are read.
struct ClassMembers {
  void add(char32_t first, char32_t last) {
    written.push_back({first, last});
    names_line_feed |= first == '\n' && last == '\n';
  }
  void add(const BracketClass& inner) {
    named = named | inner.set;
    names_line_feed |= inner.names_line_feed;
  }
  /// `fold` applies the case flags to the characters, and not again to the named sets.
  BracketClass finish(const auto& fold) && {
    return {fold(CharSet(std::move(written))) | named, names_line_feed};
  }

  std::vector<CharRange> written;
  CharSet named;
  bool names_line_feed = false;
};

/// The sets of the properties that a pattern has named, which are slow to build and to fold.
class KnownProperties {
 public:
  /// The reference holds until the next call.
  const CharSet& get(std::string_view name, Flags flags, const std::function<CharSet()>& build);

 private:
  std::map<std::pair<std::string, Flags>, CharSet> sets_;
};

/// Reads the `L` of `\pL`, or the `{name}`.
std::string take_property_name(Cursor& cursor, std::size_t backslash);
/// Reads `[:alpha:]` or `[:^alpha:]` if it comes next. `fold` is applied before the negation.
std::optional<CharSet> take_posix_class(Cursor& cursor,
                                        const std::function<CharSet(const CharSet&)>& fold);
/// Throws `LimitError` for classes nested deeper than the stack can take.
void check_class_depth(std::uint32_t depth);
[[noreturn]] void fail_bad_range(const Cursor& cursor, std::size_t start);

class Parser {
 public:
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  virtual ~Parser() = default;

  Syntax parse() &&;

 protected:
  /// What the current arm ends with.
  enum class Last : std::uint8_t { kNothing, kRepeatable, kRepeat };

  /// A group whose closing parenthesis has not come yet. The whole pattern is one too.
  struct OpenGroup {
    std::size_t offset = 0;
    Node::Kind kind = Node::Kind::kSequence;  // what its body is wrapped in
    std::uint32_t number = 0;                 // the group that it captures or tests
    Look look;
    Flags flags = 0;
    std::vector<Node> arms;
    std::vector<Node> items;  // of the current arm
    Last last = Last::kNothing;
  };

  struct FlagLetter {
    char letter;
    Flags flags;
  };

  Parser(const PatternText& text, const Semantics& semantics);

  /// Reads at least one character.
  virtual void take_item() = 0;
  /// Joins the arms of a group that has been read to its end.
  virtual Node finish_body(OpenGroup& group) { return make_alternation(std::move(group.arms)); }
  /// Called once the root is built.
  virtual void finish() {}

  OpenGroup& group() { return open_.back(); }
  Flags flags() const { return open_.back().flags; }
  bool has(Flags flag) const { return (flags() & flag) != 0; }

  Node class_node(CharSet set);
  Node peek_node(CharSet set, Look look) {
    return make_lookaround(class_node(std::move(set)), look);
  }
  void add(Node node, Last last = Last::kRepeatable);
  void add(CharSet set) { add(class_node(std::move(set))); }
  void add(BracketClass bracket);
  /// `cases` are the characters that the written one stands for.
  void add_character(char32_t written, CharSet cases);
  /// For `\b`, or for a `\B` that holds on the empty text. A null `word` stands for ASCII's.
  void add_word_boundary(bool is_negated, const CharClass* word, std::size_t start);

  /// Reads `*`, `+` or `?`.
  std::optional<RepeatBounds> take_repeat_sign();
  /// An empty `low` is zero, and an empty `high` no bound.
  RepeatBounds counted_bounds(std::string_view low, std::string_view high, std::size_t start) const;
  /// The item that a repeat at `start` applies to.
  Node& repeated_item(std::size_t start, bool may_be_repeat = false);

  void push_group(OpenGroup group);
  /// Opens a lookaround or an atomic group, if its mark comes next after `(?`.
  bool take_look_or_atomic(std::size_t start);
  /// Reads the rest of `(?i-s)` or of `(?i-s:`.
  void take_flags(std::span<const FlagLetter> letters, std::size_t start);
  void open_arm(std::size_t start);
  void close_group(std::size_t start);

  Cursor cursor_;
  Syntax syntax_;
  GroupTable groups_{cursor_};
  KnownProperties properties_;

 private:
  void close_arm();
  Node finish_group();

  std::size_t compiled_bytes_;
  std::vector<OpenGroup> open_;
};

}  // namespace harrow::regex
