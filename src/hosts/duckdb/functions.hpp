// What each SQL function means, in terms of Harrow's operations.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "harrow/regex/prepared.hpp"

namespace harrow::duckdb {

/// How the operation's result becomes the function's.
enum class Output : std::uint8_t {
  kBoolean,
  kInteger,
  kText,
  kGroup,          // the one group, or the empty text
  kTexts,          // a list of texts, or of structs of one
  kGroups,         // a struct as a list
  kListsOfGroups,  // a list of those
};

/// A row's arguments after its text.
struct Setting {
  std::string pattern;
  std::string replacement;
  std::string options;
  std::int32_t group = 0;
};

struct SqlFunction {
  /// Whether the extension itself hands DuckDB what Harrow does not take. For the others a macro
  /// does.
  bool calls_built_in() const { return is_duckdbs && output == Output::kText; }

  const char* name;
  const char* operation;
  Output output;
  /// The parameters after the text: (p)attern, (r)eplacement, (g)roup and (o)ptions.
  std::string_view parameters;
  std::size_t least_parameters;
  /// Whether it has the meaning of DuckDB's function of that name, and not that of Python's `re`.
  bool is_duckdbs;
};

std::span<const SqlFunction> sql_functions();

/// Throws `Error` for a bad argument, and where DuckDB's answers might be other than Harrow's.
Prepared prepare_call(const SqlFunction& function, const Setting& setting);

/// Whether DuckDB's optimizer turns the call into a plain comparison, which it pushes into scans.
bool is_rewritten_by_duckdb(const SqlFunction& function, const Setting& setting);

}  // namespace harrow::duckdb
