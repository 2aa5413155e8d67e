#pragma once

#include <cstdint>
#include <memory>

#include "columns/batch.hpp"
#include "regex/matches/match_table.hpp"

namespace harrow::regex {

using columns::Batch;
using RowList = Buffer<std::uint32_t>;

enum class Outcome : std::uint8_t {
  kAnswered,  // for every row but the deferred ones
  kDeclined,  // the table and the list mean nothing
};

/// Work whose amount depends on the text, and which the next matcher would not have had.
struct Effort {
  std::size_t decoded_characters = 0;  // read one by one, rather than scanned
  std::size_t followed_hits = 0;
};

/// Answers one query about batch after batch, on one thread. It may leave rows to the next matcher,
/// but what it does answer is exactly what `re` would.
class Matcher {
 public:
  Matcher() = default;
  Matcher(const Matcher&) = delete;
  Matcher& operator=(const Matcher&) = delete;
  virtual ~Matcher() = default;

  /// `table` comes reset and `deferred` empty. Deferred rows are listed in order, with no match.
  virtual Outcome run(const Batch& batch, MatchTable& table, RowList& deferred) = 0;
  /// For the last batch.
  virtual Effort effort() const { return {}; }
  /// Whether it found that the last batch has none of `Semantics::marks`, which saves a scan.
  virtual bool saw_no_marks() const { return false; }
};

}  // namespace harrow::regex
