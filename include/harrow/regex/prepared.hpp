// For hosts that make many calls with one operation, each on a part of a column.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "harrow/regex/allocator.hpp"
#include "harrow/regex/pattern_set.hpp"

namespace harrow {

/// An operation with all its arguments but the column. Each reads only those that its method has.
struct Request {
  /// The name of a method of `Pattern` or of `PatternSet`, such as `extract`.
  std::string operation;
  /// For `extract`, `extract_all` and `findall`. Empty means all of them.
  std::vector<Group> groups;
  /// One, or one for each member of a set.
  std::vector<std::string> replacements;
  /// The `count` of `replace`, or the `maxsplit` of `split`.
  std::size_t most = 0;
  bool literal = false;
  bool expand = false;
  /// For `find`: the position counts bytes, not characters.
  bool in_bytes = false;
};

struct Resources {
  /// The most threads, with the caller's. Zero takes the setting of the process.
  std::size_t threads = 0;
  /// For the result's buffers, if they are not to come from Harrow's pool.
  std::shared_ptr<const Allocator> allocator;
  /// `Prepared` sets it if the text may have a character beyond ASCII, which spares a second pass.
  std::atomic<bool>* saw_non_ascii = nullptr;
};

/// Keeps between calls what `Pattern`'s methods work out anew: the choice of engines, the template,
/// and for each thread its scratch and which engines suit the data. It runs on the CPU, is cheap to
/// copy, and is safe to share between threads.
class Prepared {
 public:
  /// Throws `Error` for a request that the pattern cannot serve.
  Prepared(const Pattern& pattern, Request request);
  Prepared(const PatternSet& set, Request request);

  Array run(const Column& column, const Resources& resources = {}) const;

 private:
  friend class PreparedByRow;
  struct State;

  std::shared_ptr<State> state_;
};

/// The same with a pattern for each row, from a second column. A null pattern gives null. Each
/// distinct one is compiled once, while there are at most 4,096.
///
/// All rows must give one type, so an operation that gives groups needs `groups`.
class PreparedByRow {
 public:
  explicit PreparedByRow(Request request, Dialect dialect = Dialect::kPython, Flags flags = 0,
                         const Limits& limits = {});

  Array run(const Column& column, const Column& patterns, const Resources& resources = {}) const;

 private:
  struct NumberedPatterns;
  class Cache;
  class Worker;

  std::shared_ptr<Cache> cache_;
};

}  // namespace harrow
