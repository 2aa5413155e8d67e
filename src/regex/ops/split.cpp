// split and rsplit.
#include "regex/ops/building_blocks.hpp"

namespace harrow::regex {

Operation split_operation(const Syntax& syntax, TextType type, std::size_t maxsplit,
                          MatchTable::End kept) {
  const DroppedMatches dropped = dropped_of(syntax, syntax.semantics.dropped_by_split);
  const bool first_only = maxsplit == 1 && kept == MatchTable::End::kFirst && !dropped.any();
  const GroupList groups = syntax.semantics.split_keeps_groups ? all_groups(syntax) : GroupList{};
  return {.name = kept == MatchTable::End::kFirst ? "split" : "rsplit",
          .query = span_query(first_only ? Query::Scope::kFirst : Query::Scope::kAll, groups),
          .result = ArrayData::list_of(ArrayData::of_text(type)),
          .recipe = {.kind = Recipe::Kind::kSplit,
                     .columns = groups,
                     .is_unset_null = !groups.empty(),
                     .dropped = dropped,
                     .most = first_only ? 0 : maxsplit,
                     .kept = kept}};
}

}  // namespace harrow::regex
