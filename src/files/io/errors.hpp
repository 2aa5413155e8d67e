// Failures as exceptions that name the file.
#pragma once

#include <cerrno>
#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>

#include "base/printable.hpp"
#include "harrow/regex/error.hpp"

namespace harrow::files {

[[noreturn]] inline void fail(std::string_view subject, std::string_view problem) {
  throw Error(printable(subject) + ": " + printable(problem));
}

[[noreturn]] inline void fail_with_errno(std::string_view subject) {
  fail(subject, std::generic_category().message(errno));
}

inline std::string at_line(std::string_view file, std::int64_t line) {
  return std::string(file) + ", line " + std::to_string(line);
}

/// For an `arrow::Status`.
void check(const auto& status, std::string_view subject) {
  if (!status.ok()) fail(subject, status.message());
}

/// For an `arrow::Result`.
auto unwrap(auto result, std::string_view subject) {
  check(result.status(), subject);
  return std::move(result).ValueUnsafe();
}

}  // namespace harrow::files
