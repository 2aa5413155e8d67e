// split and rsplit.
#include "regex/ops/building_blocks.hpp"

namespace harrow::regex {

Operation split_operation(const Syntax& syntax, TextType type, std::size_t maxsplit,
                          MatchTable::End kept) {
  const bool first_only = maxsplit == 1 && kept == MatchTable::End::kFirst;
  return {.name = kept == MatchTable::End::kFirst ? "split" : "rsplit",
          .query = span_query(first_only ? Query::Scope::kFirst : Query::Scope::kAll,
                              all_groups(syntax)),
          .result = ArrayData::list_of(ArrayData::of_text(type)),
          .recipe = {.kind = Recipe::Kind::kSplit,
                     .columns = all_groups(syntax),
                     .is_unset_null = !syntax.group_names.empty(),
                     .most = maxsplit,
                     .kept = kept}};
}

}  // namespace harrow::regex
