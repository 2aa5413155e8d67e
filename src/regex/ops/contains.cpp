// contains, match and fullmatch.
#include "regex/ops/operation.hpp"

namespace harrow::regex {

Operation contains_operation(Anchoring anchoring) {
  constexpr const char* kNames[] = {"contains", "match", "fullmatch"};
  return {.name = kNames[static_cast<int>(anchoring)],
          .anchoring = anchoring,
          .result = ArrayData::of_booleans(),
          .recipe = {Recipe::Kind::kPresence}};
}

}  // namespace harrow::regex
