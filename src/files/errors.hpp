// Failures of the system and of Arrow, as exceptions that name the file.
#pragma once

#include <arrow/result.h>

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>

#include "harrow/regex/error.hpp"
#include "regex/syntax/printable.hpp"

namespace harrow::files {

[[noreturn]] inline void fail(std::string_view subject, std::string_view problem) {
  throw Error(regex::printable(subject) + ": " + regex::printable(problem));
}

[[noreturn]] inline void fail_with_errno(std::string_view subject) {
  fail(subject, std::generic_category().message(errno));
}

inline void check(const arrow::Status& status, std::string_view subject) {
  if (!status.ok()) fail(subject, status.message());
}

template <class T>
T unwrap(arrow::Result<T> result, std::string_view subject) {
  check(result.status(), subject);
  return std::move(result).ValueUnsafe();
}

}  // namespace harrow::files
