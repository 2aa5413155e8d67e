#include "regex/ops/building_blocks.hpp"

namespace harrow::regex {

Operation find_operation(bool in_bytes) {
  return {.name = "find",
          .query = span_query(Query::Scope::kFirst, {}),
          .result = ArrayData::of_integers(),
          .recipe = {.kind = Recipe::Kind::kFirstPosition, .counts_bytes = in_bytes}};
}

}  // namespace harrow::regex
