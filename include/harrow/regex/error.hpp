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
  PatternError(const std::string& message, std::size_t position, std::size_t pattern_index = 0)
      : Error(message), position_(position), pattern_index_(pattern_index) {}

  /// Where the fault is, in code points.
  std::size_t position() const noexcept { return position_; }
  /// Which member of a set has it.
  std::size_t pattern_index() const noexcept { return pattern_index_; }

 private:
  std::size_t position_;
  std::size_t pattern_index_;
};

/// Well-formed input that is past one of the documented limits.
class LimitError : public Error {
 public:
  using Error::Error;
};

/// One row is past a limit. The message names it by its place in the column, from zero.
class RowLimitError : public LimitError {
 public:
  RowLimitError(const std::string& message, std::size_t row) : LimitError(message), row_(row) {}

  std::size_t row() const noexcept { return row_; }

 private:
  std::size_t row_;
};

/// A device that is not there, is out of memory or has failed.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// A column that holds neither strings nor binary values.
class ColumnTypeError : public Error {
 public:
  using Error::Error;
};

}  // namespace harrow
