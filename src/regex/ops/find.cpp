#include "regex/ops/building_blocks.hpp"

namespace harrow::regex {

Operation find_operation() {
  return {.name = "find",
          .query = span_query(Query::Scope::kFirst, {}),
          .result = ArrayData::of_integers(),
          .recipe = {Recipe::Kind::kFirstPosition}};
}

}  // namespace harrow::regex
