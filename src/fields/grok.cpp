#include "harrow/regex/grok.hpp"

#include <algorithm>

#include "base/printable.hpp"
#include "fields/grok_expansion.hpp"
#include "fields/text.hpp"

namespace harrow {
namespace {

/// A fault's place in the written-out pattern tells the user little, so each definition is tried
/// on its own, innermost first.
void blame_a_definition(const fields::Expansion& expansion, const Grok::Definitions& definitions,
                        Flags flags, const Limits& limits) {
  for (const std::string& name : expansion.used_names) {
    try {
      const Pattern alone(fields::expand_grok(definitions.at(name).pattern, definitions).pattern,
                          flags, limits);
    } catch (const PatternError& error) {
      const std::string place = printable(fields::describe_definition(name, definitions));
      throw PatternError("in " + place + ": " + error.what(), error.position());
    }
  }
}

}  // namespace

Grok::Grok() { read_definitions(fields::kBuiltInDefinitions, "built in"); }

void Grok::define(std::string_view name, std::string_view pattern, std::string_view origin) {
  if (name.empty() || !std::ranges::all_of(name, fields::is_name_character)) {
    throw Error(printable(std::string(origin) + (origin.empty() ? "'" : ": '") + std::string(name) +
                          "' is not a name of letters, digits and _"));
  }
  definitions_[std::string(name)] = {std::string(pattern), std::string(origin)};
}

void Grok::read_definitions(std::string_view text, std::string_view source) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view whole_line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(whole_line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    std::string_view line = fields::trimmed(whole_line);
    if (line.empty() || line[0] == '#') continue;
    // A space that a backslash escapes is part of the pattern.
    const bool ends_in_escape = (line.size() - line.find_last_not_of('\\')) % 2 == 0;
    if (ends_in_escape && line.end() != whole_line.end()) line = {line.begin(), line.end() + 1};

    const std::string origin = std::string(source) + ", line " + std::to_string(number);
    const auto name_end = std::ranges::find_if(line, fields::is_space);
    if (name_end == line.end()) {
      throw Error(printable(origin + ": expected a pattern after '" + std::string(line) + "'"));
    }
    define({line.begin(), name_end},
           {std::find_if_not(name_end, line.end(), fields::is_space), line.end()}, origin);
  }
}

Extractor Grok::compile(std::string_view pattern, Flags flags, const Limits& limits) const {
  const fields::Expansion expansion = fields::expand_grok(pattern, definitions_);
  try {
    return {Pattern(expansion.pattern, flags, limits), expansion.fields};
  } catch (const PatternError&) {
    blame_a_definition(expansion, definitions_, flags, limits);
    throw;
  }
}

}  // namespace harrow
