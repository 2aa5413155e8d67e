#include "regex/ops/building_blocks.hpp"

namespace harrow::regex {
namespace {

void write_positions(const Batch& batch, MatchTable& table, ArrayData& result) {
  std::int32_t* positions = result.integers.extend(batch.rows);
  const ConstSpanView matches = table.spans(0);
  for (std::size_t row = 0, match = 0; row < batch.rows; ++row) {
    positions[row] = -1;
    if (table.counts()[row] == 0) continue;
    positions[row] = static_cast<std::int32_t>(
        count_characters(batch.text + batch.offsets[row], batch.text + matches[match++].start));
  }
}

}  // namespace

Operation find_operation() {
  return {.name = "find",
          .query = span_query(Query::Scope::kFirst, {}),
          .result = ArrayData::of_integers(),
          .make_writer = every_thread(write_positions),
          .recipe = {Recipe::Kind::kFirstPosition}};
}

}  // namespace harrow::regex
