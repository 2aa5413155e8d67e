#include <algorithm>

#include "regex/ops/operation.hpp"

namespace harrow::regex {
namespace {

void write_counts(const Batch& batch, MatchTable& table, ArrayData& result) {
  // A row can have two matches for each byte: an empty one and a longer one.
  if (batch.bytes() >= INT32_MAX / 2) check_counts_fit(table.counts());
  std::ranges::copy(table.counts(), result.integers.extend(batch.rows));
}

}  // namespace

void check_counts_fit(std::span<const std::uint32_t> counts) {
  if (std::ranges::max(counts) > INT32_MAX)
    throw LimitError("a row has more matches than an int32 can count");
}

Operation count_operation() {
  return {.name = "count",
          .query = {.scope = Query::Scope::kAll},
          .result = ArrayData::of_integers(),
          .make_writer = every_thread(write_counts),
          .recipe = {Recipe::Kind::kCount}};
}

}  // namespace harrow::regex
