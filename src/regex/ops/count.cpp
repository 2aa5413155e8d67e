#include "regex/ops/operation.hpp"

namespace harrow::regex {

Operation count_operation() {
  return {.name = "count",
          .query = {.scope = Query::Scope::kAll},
          .result = ArrayData::of_integers(),
          .recipe = {Recipe::Kind::kCount}};
}

}  // namespace harrow::regex
