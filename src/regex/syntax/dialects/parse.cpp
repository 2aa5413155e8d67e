// Chooses the parser, and tells a user whose pattern was written for another.
#include "regex/syntax/parse.hpp"

#include <array>

#include "base/printable.hpp"
#include "harrow/regex/error.hpp"
#include "regex/syntax/compiled_size.hpp"
#include "regex/syntax/dialects/parser.hpp"
#include "regex/syntax/simplify.hpp"

namespace harrow {
namespace regex {
namespace {

constexpr std::size_t kLongestPattern = std::size_t{1} << 20;
constexpr Flags kCommonFlags = kIgnoreCase | kMultiline | kDotAll;

struct FrontEnd {
  Dialect dialect;
  const char* name;
  Syntax (*parse)(const PatternText&);
  Flags flags;
  const char* flag_names;
};

constexpr std::array<FrontEnd, 4> kFrontEnds{{
    {Dialect::kPython, "python", parse_python,
     kCommonFlags | kUnicode | kVerbose | kAscii | kExtNewline,
     "IGNORECASE, MULTILINE, DOTALL, UNICODE, VERBOSE, ASCII or EXT_NEWLINE"},
    {Dialect::kRe2, "re2", parse_re2, kCommonFlags,
     "IGNORECASE, MULTILINE or DOTALL in the re2 dialect"},
    {Dialect::kRust, "rust", parse_rust, kCommonFlags | kVerbose,
     "IGNORECASE, MULTILINE, DOTALL or VERBOSE in the rust dialect"},
    {Dialect::kJava, "java", parse_java, kCommonFlags | kVerbose,
     "IGNORECASE, MULTILINE, DOTALL or VERBOSE in the java dialect"},
}};

bool is_valid_in(const FrontEnd& front_end, const PatternText& text) {
  try {
    front_end.parse(text);
    return (text.flags & ~front_end.flags) == 0;
  } catch (const Error&) {
    return false;
  }
}

Syntax parse_or_hint(const FrontEnd& own, const PatternText& text) {
  try {
    return own.parse(text);
  } catch (const PatternError& error) {
    // The pattern is right for its dialect then, and would mean something else in another.
    if (std::string_view(error.what()).find("not supported") != std::string_view::npos) throw;
    std::string others;
    for (const FrontEnd& other : kFrontEnds) {
      if (&other != &own && is_valid_in(other, text))
        (others += others.empty() ? "" : " or ") += other.name;
    }
    if (others.empty()) throw;
    throw PatternError(std::string(error.what()) + "\nhint: the pattern is read as " + own.name +
                           ", and would be valid with the dialect " + others,
                       error.position());
  }
}

}  // namespace

Syntax parse(std::string_view pattern, Flags flags, std::size_t compiled_bytes, Dialect dialect) {
  const FrontEnd& front_end = kFrontEnds.at(static_cast<std::size_t>(dialect));
  if ((flags & ~front_end.flags) != 0) {
    throw Error("unknown flags " + std::to_string(flags & ~front_end.flags) + ": expected " +
                front_end.flag_names);
  }
  if ((flags & kAscii) != 0 && (flags & kUnicode) != 0) {
    throw Error("the flags ASCII and UNICODE exclude each other");
  }
  if (pattern.size() > kLongestPattern) throw LimitError("the pattern is past the limit of 1 MiB");
  Syntax syntax = parse_or_hint(front_end, {pattern, flags, compiled_bytes});
  syntax.dialect = dialect;
  simplify(syntax, compiled_bytes);
  check_compiled_size(compiled_size(syntax), compiled_bytes);
  return syntax;
}

}  // namespace regex

const char* name_of(Dialect dialect) {
  return regex::kFrontEnds.at(static_cast<std::size_t>(dialect)).name;
}

Dialect parse_dialect(std::string_view name) {
  for (const regex::FrontEnd& front_end : regex::kFrontEnds) {
    if (name == front_end.name) return front_end.dialect;
  }
  throw Error("unknown dialect '" + printable(name) + "': expected python, re2, rust or java");
}

std::string pattern_hint(std::string_view pattern, Dialect dialect) {
  const bool nests_classes = dialect == Dialect::kRust || dialect == Dialect::kJava;
  if (!nests_classes && pattern.find("&&[") != std::string_view::npos) {
    return std::string("in the ") + name_of(dialect) +
           " dialect &&[ is text: classes intersect with the dialect rust or java";
  }
  if (dialect != Dialect::kJava) return "";
  for (std::size_t at = 0; (at = pattern.find("[:", at)) != std::string_view::npos; ++at) {
    regex::Cursor cursor(pattern.substr(at));
    if (!regex::take_posix_class(cursor, std::identity())) continue;
    return "in the java dialect " + cursor.since(0) +
           " is a class of those letters: its POSIX classes are written like \\p{Alpha}";
  }
  return "";
}

}  // namespace harrow
