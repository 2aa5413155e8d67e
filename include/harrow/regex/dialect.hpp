#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace harrow {

/// The engine whose meaning a pattern and its templates have.
enum class Dialect : std::uint8_t {
  kPython,  // `re` of Python 3.11
  kRe2,     // as in DuckDB and PyArrow
  kRust,    // the `regex` crate, as in Polars
  kJava,    // `java.util.regex` of JDK 17, as in Spark
};

/// Takes `python`, `re2`, `rust` or `java`. Throws `Error`.
Dialect parse_dialect(std::string_view name);
const char* name_of(Dialect dialect);

/// Advice on a pattern that is valid in its dialect but looks like another's. Mostly empty.
std::string pattern_hint(std::string_view pattern, Dialect dialect);
/// The same for a template of a pattern with these groups.
std::string template_hint(std::string_view replacement, std::span<const std::string> group_names,
                          Dialect dialect);

}  // namespace harrow
