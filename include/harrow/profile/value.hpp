// Measured values, and what they mean when several are combined.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace harrow::profile {

/// Owns the text that values and names point to. Whatever holds such pointers shares the pool.
class TextPool;

/// Nothing, a number or text. An integer is unsigned only if it does not fit the signed type.
using Value = std::variant<std::monostate, double, std::int64_t, std::uint64_t, const std::string*>;

/// NaN for nothing and for text.
double to_number(const Value& value);

/// How the values of several launches, or of several records, become one.
enum class Rollup : std::uint8_t {
  kSum,
  kMin,
  kMax,
  kMean,  ///< weighted by the launches' durations, or by the records' counts
  kSame,  ///< kept only where all agree
};

/// What a node's value says about the nodes below it.
enum class Scope : std::uint8_t {
  kExclusive,  ///< leaves them out
  kInclusive,  ///< covers them
  kLocal,      ///< cannot be carried up or down the tree
};

struct Metric {
  std::string name;
  std::string alias;  ///< a shorter name for display, or empty
  std::string unit;
  Rollup rollup = Rollup::kSame;
  Scope scope = Scope::kLocal;
};

/// Names and values, in the file's order.
using Metadata = std::vector<std::pair<std::string, std::string>>;

}  // namespace harrow::profile
