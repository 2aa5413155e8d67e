// The parts of a pattern for Rust's `regex` that stand for characters, with the flags applied.
#pragma once

#include "regex/syntax/dialects/parser.hpp"

namespace harrow::regex {

class RustClasses {
 public:
  RustClasses(Cursor& cursor, Flags flags, KnownProperties& known)
      : cursor_(cursor), flags_(flags), known_(known) {}

  /// Skips spaces and comments under `(?x)`, which holds inside classes too.
  void skip_filler();
  void skip_spaces();
  CharSet fold(const CharSet& set) const;
  const CharClass& word() const;

  // These start just after the backslash or the bracket.
  char32_t take_character_escape();
  std::optional<CharSet> take_class_escape();
  BracketClass take_bracket_class(std::uint32_t depth = 0);

 private:
  bool has(Flags flag) const { return (flags_ & flag) != 0; }
  CharSet take_property(std::size_t backslash);
  /// The members up to the next operator or the closing bracket, after those already read.
  BracketClass take_union(ClassMembers members, std::size_t bracket, std::uint32_t depth);
  void take_range(ClassMembers& members);
  char32_t take_class_character();

  Cursor& cursor_;
  Flags flags_;
  KnownProperties& known_;
};

}  // namespace harrow::regex
