#pragma once

#include "hosts/duckdb/vectors.hpp"

namespace harrow::duckdb {

/// DuckDB's own `regexp_replace`, for the rows that Harrow does not take.
///
/// A macro cannot choose between the two, as it does for the other functions. It would name its
/// text twice, and people nest this function twenty deep. So the built-in runs in an empty database
/// in memory, where a function reads the arguments out of the caller's vectors.
class BuiltInReplace {
 public:
  BuiltInReplace();

  /// `arguments` has no null in `rows`, which is not empty. Throws `Error` with DuckDB's message.
  void run(std::span<const InputVector> arguments, Rows rows, Handle output);

 private:
  static void read_argument(Handle info, Handle input, Handle output);
  std::string query() const;

  Owned<api::close> database_;
  Owned<api::disconnect> connection_;
  std::span<const InputVector> arguments_;
  Rows rows_;
};

}  // namespace harrow::duckdb
