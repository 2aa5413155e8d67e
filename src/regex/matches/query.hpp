#pragma once

#include <cstdint>
#include <vector>

namespace harrow::regex {

/// What is asked about each row. It is all that a matcher knows of an operation.
struct Query {
  enum class Scope : std::uint8_t { kFirst, kAll };
  enum class Detail : std::uint8_t { kCount, kSpans };

  Scope scope = Scope::kFirst;
  Detail detail = Detail::kCount;
  /// The groups whose spans are wanted beside the whole match's, each once.
  std::vector<std::uint32_t> groups;

  bool wants_all() const { return scope == Scope::kAll; }
  bool wants_spans() const { return detail == Detail::kSpans; }
  bool asks_only_presence() const { return !wants_all() && !wants_spans(); }
};

}  // namespace harrow::regex
