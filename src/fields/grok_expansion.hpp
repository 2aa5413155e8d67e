#pragma once

#include <string>
#include <vector>

#include "harrow/regex/grok.hpp"

namespace harrow::fields {

/// A grok pattern with its references written out.
struct Expansion {
  std::string pattern;
  /// Their groups go by name.
  std::vector<Field> fields;
  /// The definitions that it takes in, each after those that it refers to.
  std::vector<std::string> used_names;
};

Expansion expand_grok(std::string_view pattern, const Grok::Definitions& definitions);

/// As in "the definition of WORD (file, line 3)".
std::string describe_definition(std::string_view name, const Grok::Definitions& definitions);

/// In Logstash's format.
extern const char* const kBuiltInDefinitions;

}  // namespace harrow::fields
