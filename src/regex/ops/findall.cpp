#include "regex/ops/building_blocks.hpp"
#include "regex/simd/output.hpp"

namespace harrow::regex {
namespace {

void write_matches(const Batch& batch, MatchTable& table, ArrayData& result) {
  append_lists(table.counts(), result);
  ArrayData& items = result.children[0];
  if (items.kind == ArrayKind::kText) {
    return append_pieces(batch, table.spans(table.column_count() - 1), items);
  }
  items.validity.append_ones(table.size());
  for (std::uint32_t i = 0; i < items.children.size(); ++i) {
    append_pieces(batch, table.spans(i + 1), items.children[i]);
  }
}

}  // namespace

Operation findall_operation(const Syntax& syntax, TextType type) {
  const GroupList groups = all_groups(syntax);
  return {.name = "findall",
          .query = span_query(Query::Scope::kAll, groups),
          .result = ArrayData::list_of(groups.size() > 1 ? struct_of_groups(syntax, groups, type)
                                                         : ArrayData::of_text(type)),
          .make_writer = every_thread(write_matches),
          .recipe = {Recipe::Kind::kAllGroups, groups.empty() ? GroupList{0} : groups}};
}

}  // namespace harrow::regex
