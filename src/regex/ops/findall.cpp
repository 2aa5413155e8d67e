#include "regex/ops/building_blocks.hpp"

namespace harrow::regex {

Operation findall_operation(const Syntax& syntax, TextType type, const ExtractOptions& options) {
  const GroupList groups =
      options.groups.empty() ? all_groups(syntax) : chosen_groups(syntax, options);
  const Query query = span_query(Query::Scope::kAll, groups);
  return {.name = "findall",
          .query = query,
          .result = ArrayData::list_of(groups.size() > 1 ? struct_of_groups(syntax, groups, type)
                                                         : ArrayData::of_text(type)),
          .recipe = {.kind = Recipe::Kind::kAllGroups,
                     .columns = groups.empty() ? GroupList{0} : columns_of(groups, query),
                     .dropped = dropped_of(syntax)}};
}

}  // namespace harrow::regex
