#include "regex/ops/building_blocks.hpp"

namespace harrow::regex {

Operation findall_operation(const Syntax& syntax, TextType type) {
  const GroupList groups = all_groups(syntax);
  return {.name = "findall",
          .query = span_query(Query::Scope::kAll, groups),
          .result = ArrayData::list_of(groups.size() > 1 ? struct_of_groups(syntax, groups, type)
                                                         : ArrayData::of_text(type)),
          .recipe = {.kind = Recipe::Kind::kAllGroups, .columns = groups.empty() ? GroupList{0} : groups, .dropped = dropped_of(syntax)}};
}

}  // namespace harrow::regex
