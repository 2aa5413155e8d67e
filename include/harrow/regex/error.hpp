#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace harrow {

/// Input that Harrow refuses. The message names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A malformed pattern or replacement template. The message shows it with a caret.
class PatternError : public Error {
 public:
  PatternError(const std::string& message, std::size_t position)
      : Error(message), position_(position) {}

  /// Where the fault is, in code points.
  std::size_t position() const noexcept { return position_; }

 private:
  std::size_t position_;
};

/// Well-formed input that is past one of the documented limits.
class LimitError : public Error {
 public:
  using Error::Error;
};

/// A column that holds neither strings nor binary values.
class ColumnTypeError : public Error {
 public:
  using Error::Error;
};

}  // namespace harrow
