#include "regex/ops/building_blocks.hpp"

namespace harrow::regex {

Operation count_operation(const Syntax& syntax) {
  const DroppedMatches dropped = dropped_of(syntax);
  return {
      .name = "count",
      .query = {Query::Scope::kAll, dropped.any() ? Query::Detail::kSpans : Query::Detail::kCount},
      .result = ArrayData::of_integers(),
      .recipe = {.kind = Recipe::Kind::kCount, .dropped = dropped}};
}

}  // namespace harrow::regex
