#include <algorithm>

#include "regex/ops/operation.hpp"

namespace harrow::regex {
namespace {

void write_counts(const Batch& batch, MatchTable& table, ArrayData& result) {
  // A row can have two matches for each byte: an empty one and a longer one.
  if (batch.bytes() >= INT32_MAX / 2 && std::ranges::max(table.counts()) > INT32_MAX) {
    throw LimitError("a row has more matches than an int32 can count");
  }
  std::ranges::copy(table.counts(), result.integers.extend(batch.rows));
}

}  // namespace

Operation count_operation() {
  return {.name = "count",
          .query = {.scope = Query::Scope::kAll},
          .result = ArrayData::of_integers(),
          .make_writer = every_thread(write_counts)};
}

}  // namespace harrow::regex
