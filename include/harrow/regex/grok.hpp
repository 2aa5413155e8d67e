#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "harrow/regex/extractor.hpp"

namespace harrow {

/// Named patterns, and patterns that refer to them as `%{NAME}`, `%{NAME:field}` or
/// `%{NAME:field:type}`. A new one has the built-in definitions.
class Grok {
 public:
  struct Definition {
    std::string pattern;
    std::string origin;  // for errors
  };
  using Definitions = std::map<std::string, Definition, std::less<>>;

  Grok();

  /// A later definition replaces an earlier one of that name.
  void define(std::string_view name, std::string_view pattern, std::string_view origin = {});
  /// Reads Logstash's format: a name, spaces and a pattern on each line, and `#` before a comment.
  /// `source` names the text in errors.
  void read_definitions(std::string_view text, std::string_view source);
  const Definitions& definitions() const { return definitions_; }

  /// Each named reference and named group is a field. Where several have one name, the first that
  /// took part in the match gives the value. Throws `PatternError` for an unknown name, a cycle or
  /// a malformed pattern, and names the definition that has the fault.
  Extractor compile(std::string_view pattern, Flags flags = 0, const Limits& limits = {}) const;

 private:
  Definitions definitions_;
};

}  // namespace harrow
