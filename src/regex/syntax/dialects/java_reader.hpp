// Reads the parts of a Java pattern that stand for characters. Java takes `\Q` and `\E` out before
// it parses, so a quote may begin or end almost anywhere, as may a comment under `(?x)`.
#pragma once

#include "regex/syntax/dialects/parser.hpp"

namespace harrow::regex {

class JavaReader {
 public:
  JavaReader(Cursor& cursor, KnownProperties& known) : cursor_(cursor), known_(known) {}

  void set_flags(Flags flags) { flags_ = flags; }

  // These skip quote marks, spaces and comments first. A quoted character is never one of `signs`.
  bool sees(std::string_view signs);
  bool take(std::string_view sign) { return sees(sign) && cursor_.take(sign); }
  std::string take_digits(std::string_view digits, std::size_t most = std::string::npos);
  /// A character that stands for itself, or an escape of one, if that comes next outside a class.
  std::optional<char32_t> take_literal();

  // These start just after the backslash or the bracket.
  std::optional<CharSet> take_class_escape();
  BracketClass take_bracket_class(std::uint32_t depth = 0);

 private:
  void skip_quote_marks();
  void skip_filler();
  char32_t take_character_escape();
  char32_t take_octal_digits(std::size_t backslash);
  char32_t take_utf16(std::size_t backslash);

  /// The members up to the closing bracket, which it leaves.
  BracketClass take_members(std::size_t bracket, std::uint32_t depth);
  CharSet take_intersected(std::size_t bracket, std::uint32_t depth);
  bool take_and();
  void take_range(ClassMembers& members);
  char32_t take_class_character();

  Cursor& cursor_;
  KnownProperties& known_;
  Flags flags_ = 0;
  bool is_quoted_ = false;
};

}  // namespace harrow::regex
