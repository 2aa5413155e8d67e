#pragma once

#include <memory>
#include <vector>

#include "regex/meta/choice.hpp"

namespace harrow::regex {

/// Searches one long row as many short ones, on as many threads as pay.
class LongRowSearch {
 public:
  /// Whether the batch is one long row that has places to cut it.
  static bool suits(const Choice& choice, const Batch& batch);

  explicit LongRowSearch(const Choice& choice);
  LongRowSearch(const LongRowSearch&) = delete;
  LongRowSearch& operator=(const LongRowSearch&) = delete;
  ~LongRowSearch();

  /// The table is valid until the next call.
  MatchTable& run(const Batch& row);

 private:
  class Part;

  const Query& query_;
  Choice piece_choice_;
  std::vector<std::unique_ptr<Part>> parts_;
};

}  // namespace harrow::regex
