#include "regex/ops/building_blocks.hpp"

namespace harrow::regex {

Operation spans_operation(const Syntax& syntax) {
  std::vector<ArrayData> ends;
  ends.push_back(ArrayData::of_integers().named("start"));
  ends.push_back(ArrayData::of_integers().named("end"));
  return {.name = "spans",
          .query = span_query(Query::Scope::kAll, all_groups(syntax)),
          .result = ArrayData::list_of(ArrayData::list_of(ArrayData::struct_of(std::move(ends)))),
          .recipe = {.kind = Recipe::Kind::kAllPositions, .dropped = dropped_of(syntax)}};
}

}  // namespace harrow::regex
